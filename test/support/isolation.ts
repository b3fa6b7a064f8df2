/** A host is only ever run where it can reach nothing but loopback. */
import { type SpawnSyncReturns, type StdioOptions, spawnSync } from "node:child_process"
import { existsSync, rmSync } from "node:fs"
import { networkInterfaces } from "node:os"
import { binOf, HOST_IDS, type HostId, prefixOf, RELEASES, versionOf } from "../hosts/support/release.ts"

// Debian keeps `ip` off an ordinary user's PATH.
const withSbin = () => ({ ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` })
const packageOf = { tmux: "tmux", unshare: "util-linux", ip: "iproute2" }

export function withLoopbackOnly(command: string[], stdio: StdioOptions = "inherit"): SpawnSyncReturns<string> {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"]
  const args = ["--net", ...asRoot, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command]
  return spawnSync("unshare", args, { env: withSbin(), stdio, encoding: "utf8" })
}

/** Installs the hosts if need be. Says why they cannot be run here, if so. */
export function obstacleToHosts(hosts = HOST_IDS): string | undefined {
  if (process.platform !== "linux") return "it takes Linux to keep a host inside a network namespace."
  const missing = Object.entries(packageOf)
    .filter(([program]) => spawnSync(program, ["-V"], { env: withSbin() }).error)
    .map(([program, name]) => `${program} (package ${name})`)
  if (missing.length > 0) return `install ${missing.join(" and ")}.`
  if (withLoopbackOnly(["true"]).status !== 0)
    return "this user may not create a network namespace. Allow unprivileged user namespaces, or run as root."
  const failed = hosts.find((host) => !install(host))
  return failed && `npm could not install ${RELEASES[failed].package}.`
}

function install(host: HostId): boolean {
  if (existsSync(`${binOf(host)}/${host}`) && versionOf(host) !== "latest") return true
  const release = `${RELEASES[host].package}@${versionOf(host)}`
  console.error(`Installing ${release} into ${prefixOf(host)}`)
  const args = ["install", "--prefix", prefixOf(host), "--no-audit", "--no-fund", release]
  if (spawnSync("npm", args, { stdio: ["ignore", 2, 2] }).status === 0) return true
  rmSync(prefixOf(host), { recursive: true, force: true })
  return false
}

export function refuseNetwork(): void {
  const outward = Object.keys(networkInterfaces()).filter((name) => name !== "lo")
  if (outward.length === 0) return
  throw new Error(`A host could reach the network through ${outward.join(", ")}. Run \`npm run test:hosts\`.`)
}
