// Builds dist/ for `npm pack` and for an install from git. Plain JavaScript: nothing is installed yet.
import { execSync } from "node:child_process"
import { existsSync } from "node:fs"

// pnpm runs this script too, from inside the install that it starts below.
const insidePnpm = process.env.npm_config_user_agent?.startsWith("pnpm/")
const hasSources = existsSync("pnpm-workspace.yaml")

if (hasSources && !insidePnpm) {
  // `npm pack` prints the tarball's name on standard output, and callers read it.
  execSync("npx -y pnpm@12.31.0 run ws:bundle", { stdio: ["ignore", 2, 2] })
}
