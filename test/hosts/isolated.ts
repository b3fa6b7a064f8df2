import { spawnSync } from "node:child_process"
import { existsSync, rmSync } from "node:fs"
import { claudeBin, claudePrefix, claudeVersion } from "./support/release.ts"

// Debian keeps `ip` off an ordinary user's PATH.
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` }
const packageOf = { tmux: "tmux", unshare: "util-linux", ip: "iproute2" }

function fail(reason: string): never {
  console.error(`The host tests cannot run: ${reason}`)
  process.exit(1)
}

function run(command: string, args: string[]): number {
  return spawnSync(command, args, { env, stdio: "inherit" }).status ?? 1
}

function runWithLoopbackOnly(...command: string[]): number {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"]
  return run("unshare", ["--net", ...asRoot, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command])
}

function checkMachine(): void {
  if (process.platform !== "linux") fail("they need Linux, to keep Claude Code inside a network namespace.")
  const missing = Object.entries(packageOf)
    .filter(([program]) => spawnSync(program, ["-V"], { env }).error)
    .map(([program, name]) => `${program} (package ${name})`)
  if (missing.length > 0) fail(`install ${missing.join(" and ")}.`)
  if (runWithLoopbackOnly("true") !== 0) {
    fail("this user may not create a network namespace. Allow unprivileged user namespaces, or run as root.")
  }
}

function installClaude(): void {
  if (existsSync(`${claudeBin}/claude`)) return
  const release = `@anthropic-ai/claude-code@${claudeVersion}`
  console.error(`Installing ${release} into ${claudePrefix}`)
  if (run("npm", ["install", "--prefix", claudePrefix, "--no-audit", "--no-fund", release]) === 0) return
  rmSync(claudePrefix, { recursive: true, force: true })
  fail(`npm could not install ${release}.`)
}

checkMachine()
installClaude()
process.exit(runWithLoopbackOnly("node_modules/.bin/vitest", "run", "--project", "hosts", ...process.argv.slice(2)))
