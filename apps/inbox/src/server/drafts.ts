import { readJson, writeJson } from "@crosstalk/client"
import { homePath } from "@crosstalk/client/home"
import * as z from "zod"
import type { Draft } from "../view.ts"

export const DraftFields = z.record(z.string(), z.string())
const DraftsFile = z.object({ drafts: z.record(z.string(), DraftFields) })

/** By thread. They are in the home folder, since the browser's storage is open to whoever next has the port. */
export function readDrafts(home: string): Record<string, Draft> {
  return readJson(homePath(home, "drafts"), DraftsFile, undefined)?.drafts ?? {}
}

export function saveDraft(home: string, key: string, draft: Draft | undefined): void {
  writeJson(homePath(home, "drafts"), { drafts: { ...readDrafts(home), [key]: draft } })
}
