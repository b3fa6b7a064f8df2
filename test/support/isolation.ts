/** Claude Code is only ever run where it can reach nothing but loopback. */
import { type SpawnSyncReturns, type StdioOptions, spawnSync } from "node:child_process"
import { existsSync, rmSync } from "node:fs"
import { claudeBin, claudePrefix, claudeVersion } from "../hosts/support/release.ts"

// Debian keeps `ip` off an ordinary user's PATH.
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` }
const packageOf = { tmux: "tmux", unshare: "util-linux", ip: "iproute2" }

export function withLoopbackOnly(command: string[], stdio: StdioOptions = "inherit"): SpawnSyncReturns<string> {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"]
  const args = ["--net", ...asRoot, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command]
  return spawnSync("unshare", args, { env, stdio, encoding: "utf8" })
}

/** Installs Claude Code if need be. Says why it cannot be run here, if so. */
export function obstacleToClaude(): string | undefined {
  if (process.platform !== "linux") return "it takes Linux to keep Claude Code inside a network namespace."
  const missing = Object.entries(packageOf)
    .filter(([program]) => spawnSync(program, ["-V"], { env }).error)
    .map(([program, name]) => `${program} (package ${name})`)
  if (missing.length > 0) return `install ${missing.join(" and ")}.`
  if (withLoopbackOnly(["true"]).status !== 0)
    return "this user may not create a network namespace. Allow unprivileged user namespaces, or run as root."
  if (existsSync(`${claudeBin}/claude`)) return undefined

  const release = `@anthropic-ai/claude-code@${claudeVersion}`
  console.error(`Installing ${release} into ${claudePrefix}`)
  const install = ["install", "--prefix", claudePrefix, "--no-audit", "--no-fund", release]
  if (spawnSync("npm", install, { env, stdio: ["ignore", 2, 2] }).status === 0) return undefined
  rmSync(claudePrefix, { recursive: true, force: true })
  return `npm could not install ${release}.`
}
