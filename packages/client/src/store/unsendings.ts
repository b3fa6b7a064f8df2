import { readFileSync } from "node:fs"
import { MAX_KEPT_UNSENDINGS, parseJson, Unsending } from "@crosstalk/protocol"
import * as z from "zod"
import { ifPresent, writeJson } from "./files.ts"
import { homePath } from "./home.ts"

const UnsendingsFile = z.object({ latest: z.array(Unsending) })

/** Oldest first. A damaged file counts as none, since the relay lists the recent ones again. */
export function keptUnsendings(home: string): Unsending[] | undefined {
  const text = ifPresent(homePath(home, "unsendings"), (path) => readFileSync(path, "utf8"), "")
  return text ? parseJson(UnsendingsFile, text)?.latest : undefined
}

/** `recent` goes last, so that all of it is kept. */
export function keepUnsendings(home: string, recent: Unsending[]): void {
  const earlier = keptUnsendings(home)?.filter(({ id }) => !recent.some((each) => each.id === id)) ?? []
  writeJson(homePath(home, "unsendings"), { latest: [...earlier, ...recent].slice(-MAX_KEPT_UNSENDINGS) })
}
