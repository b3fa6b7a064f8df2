/**
 * A link tells a host's hooks, and a command in its shell, where one conversation's server and journal are. It is a file
 * in the host's run folder, since some hosts run many conversations in one process.
 */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { makeFolder, replaceFile } from "@crosstalk/client/disk"
import { homePath } from "@crosstalk/client/home"
import { isRunning } from "@crosstalk/client/platform"
import { namesIn, runFolder } from "./journal.ts"

const LINK = ".link"

export interface Link {
  socket: string
  /** The folder that holds its journal alone. */
  journal: string
}

export function writeLink(home: string, hostPid: number, key: string, link: Link): void {
  makeFolder(runFolder(home, hostPid))
  replaceFile(join(runFolder(home, hostPid), encodeURIComponent(key) + LINK), JSON.stringify(link), { mode: 0o600 })
}

/** `matches` is given each link's key, and the process id of its host. */
export function findLinks(home: string, matches: (key: string, hostPid: number) => boolean): Link[] {
  return namesIn(homePath(home, "run"))
    .map(Number)
    .filter(isRunning)
    .flatMap((hostPid) =>
      namesIn(runFolder(home, hostPid))
        .filter((name) => name.endsWith(LINK) && matches(decodeURIComponent(name.slice(0, -LINK.length)), hostPid))
        .map((name) => JSON.parse(readFileSync(join(runFolder(home, hostPid), name), "utf8"))),
    )
}
