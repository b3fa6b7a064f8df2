// Installs the workspace and builds dist/. Plain JavaScript: nothing is installed yet.
import { spawnSync } from "node:child_process"
import { existsSync } from "node:fs"

// npm hands its flags down. These are meant for the outer command, and would keep npx from fetching pnpm.
const outerFlags = /^npm_config_(global|location|dry_run|package_lock_only|omit|json)$/i
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outerFlags.test(name)))

if (!existsSync("dist")) console.error("Installing and building crosstalk. The first time can take a minute.")

// Standard output is left to the command that follows: callers read the tarball's name or the relay's link there.
const { status, stdout, stderr } = spawnSync("npx -y pnpm@12.31.0 run ws:bundle", {
  shell: true,
  env,
  encoding: "utf8",
})
if (status !== 0) {
  console.error(`${stdout}${stderr}\nThe build failed.`)
  process.exit(1)
}
