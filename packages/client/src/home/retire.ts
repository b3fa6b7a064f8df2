import { existsSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { makePrivateFolder } from "./files.ts"

/** By name, since a home can be a folder that holds other things. The identity goes first, which frees the home. */
const IDENTITY_FILES = [
  "identity.json",
  "keys.json",
  "attention.json",
  "people",
  "rooms",
  "session-names",
  "outbox",
  "sent",
  "refused",
  "read",
  "read-while-away",
  "answered-while-away",
  "trusted",
  "notices",
  "codes",
  "registrations",
  "taken",
]

/** Makes room for a new identity. Gives the folder into which the old one was moved, unless it is purged. */
export function retireHome(home: string, purge: boolean): string | undefined {
  const kept = join(home, `retired-${Date.now()}`)
  makePrivateFolder(kept)
  for (const name of IDENTITY_FILES) if (existsSync(join(home, name))) renameSync(join(home, name), join(kept, name))
  if (!purge) return kept
  rmSync(kept, { recursive: true })
  return undefined
}
