import { spawnSync } from "node:child_process"
import { delimiter, join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import { CHECKOUT } from "@crosstalk/test/machine"

/** The first is where install-peers.sh puts them. */
const SEARCH_PATH = [join(CHECKOUT, "node_modules", ".cache", "peers"), process.env.PATH, "/usr/sbin"].join(delimiter)

export interface PeerProgram {
  path: string
  version: string
}

function find(name: string, flag: string, versionIn: RegExp): PeerProgram | undefined {
  const path = findProgram(name, SEARCH_PATH)
  const version = path && versionIn.exec(spawnSync(path, [flag], { encoding: "utf8", env: {} }).stdout ?? "")?.[1]
  return path && version ? { path, version } : undefined
}

/** Before 2.10, it has no `sync_interval`. */
export const NATS = find("nats-server", "--version", /v(2\.[1-9]\d\.\d+|[3-9]\.\d+\.\d+)/)
export const NTFY = find("ntfy", "--help", /^ntfy (\d+\.\d+\.\d+)/m)
