/**
 * An endpoint tells a host's hooks, and a command in its shell, where one conversation's server and journal are. It is
 * a file in the host's run folder, since some hosts run many conversations in one process.
 */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { makeFolder, replaceFile } from "@crosstalk/client/disk"
import { homePath } from "@crosstalk/client/home"
import { isRunning } from "@crosstalk/client/platform"
import { namesIn, runFolder } from "./journal.ts"

const ENDPOINT = ".endpoint"

export interface Endpoint {
  socket: string
  /** The folder that holds its journal alone. */
  journal: string
}

export function writeEndpoint(home: string, hostPid: number, key: string, endpoint: Endpoint): void {
  makeFolder(runFolder(home, hostPid))
  replaceFile(join(runFolder(home, hostPid), encodeURIComponent(key) + ENDPOINT), JSON.stringify(endpoint), {
    mode: 0o600,
  })
}

/** `matches` is given each endpoint's key, and the process id of its host. */
export function findEndpoints(home: string, matches: (key: string, hostPid: number) => boolean): Endpoint[] {
  return namesIn(homePath(home, "run"))
    .map(Number)
    .filter(isRunning)
    .flatMap((hostPid) =>
      namesIn(runFolder(home, hostPid))
        .filter(
          (name) => name.endsWith(ENDPOINT) && matches(decodeURIComponent(name.slice(0, -ENDPOINT.length)), hostPid),
        )
        .map((name) => JSON.parse(readFileSync(join(runFolder(home, hostPid), name), "utf8"))),
    )
}
