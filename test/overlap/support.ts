import { renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Look, OverlapReport } from "@crosstalk/client"
import type { Person } from "../support/person.ts"
import { scratchFolder } from "../support/scratch.ts"

/** A file of 100 numbered lines. `changed` gives other text for some of them, by number. */
export function source(changed: Record<number, string> = {}): string {
  return Array.from({ length: 100 }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join("")
}

/** In one step, since a session's git may be reading the file. */
export function edit(folder: string, path: string, changed: Record<number, string>): void {
  const draft = join(scratchFolder("draft"), "file")
  writeFileSync(draft, source(changed))
  renameSync(draft, join(folder, path))
}

export async function look(person: Person, folder: string, mode: Look["mode"] = "publish"): Promise<OverlapReport> {
  await person.account.refresh()
  const report = await person.account.overlaps.look({ folder, mode })
  if (typeof report === "string") throw new Error(report)
  return report
}

/** Each overlap as "handle path lines", or with "shared" if it is no conflict. */
export async function overlapsOf(person: Person, folder: string): Promise<string[]> {
  const { overlaps } = await look(person, folder)
  return overlaps.map(({ handle, path, conflict, lines }) =>
    [handle, path, ...(conflict ? lines.map((range) => range.join("-")) : ["shared"])].join(" "),
  )
}
