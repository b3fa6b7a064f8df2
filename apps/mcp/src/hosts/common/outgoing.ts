import { resolve } from "node:path"
import { Accounts, previewCode, Workspace } from "@crosstalk/client"
import { SECOND_MS } from "@crosstalk/protocol"
import { within } from "@crosstalk/session"
import type { Verdict } from "@crosstalk/session/turn"
import { showSource } from "@crosstalk/text"
import { parseArguments } from "../../tools/arguments.ts"
import { catalogue } from "../../tools/catalogue.ts"
import type { InputFields } from "./calls.ts"

/** Well inside the hook's own time limit. */
const PREVIEW_PATIENCE_MS = 2 * SECOND_MS

/** Adds to a dialog which folder, branch and files the call would send, if it is to one of our tools. */
export async function withOutgoing(
  verdict: Verdict,
  ours: { name: string; input: InputFields } | undefined,
  home: string,
  sessionFolder: string,
): Promise<Verdict> {
  if (!ours) return verdict
  const line = await within(PREVIEW_PATIENCE_MS, describe(ours.name, ours.input, home, sessionFolder))
  return line ? { ...verdict, reason: `${verdict.reason}\n${line}` } : verdict
}

async function describe(
  name: string,
  input: InputFields,
  home: string,
  sessionFolder: string,
): Promise<string | undefined> {
  const named = input("folder")
  const here = resolve(sessionFolder, named)
  const given = { message_id: "any", slices: input("slices") }
  const { slices = [] } = parseArguments("", catalogue.crosstalk_answer.input, given)
  const diff = slices.find((slice) => slice.kind === "diff")
  const isDone = input("outcome").toLowerCase() === "done"
  const carriesWork = (isDone || name === "crosstalk_handoff") && (diff || slices.length === 0)
  const what = carriesWork ? (isDone && !named ? { done: input("message_id") } : "handoff") : diff && { diff: diff.ref }
  const account = new Accounts(home).at(sessionFolder)
  const { folder, files } = what ? await previewCode(here, what, account.home) : { folder: here, files: [] }
  const all = [...files, ...slices.flatMap((slice) => (slice.kind === "file" ? slice.path : []))]
  return all.length > 0
    ? showSource({ folder, branch: (await new Workspace(folder).place()).branch, files: all })
    : undefined
}
