import type { Handoff } from "@crosstalk/protocol"
import { repositoryAround, repositoryRoot } from "../git/git.ts"
import { codeOf, splitSlices, startOnly, workSpan } from "../git/outgoing-code.ts"
import { Remotes } from "../git/remotes.ts"
import { buildSlices } from "../git/slices.ts"
import { type Draft, requireText } from "./draft.ts"
import type { MessageParts } from "./parts.ts"
import { resolveAddress } from "./resolve.ts"
import { prepare, reachRelay, type Sent, submit } from "./submit.ts"

/** The text is the goal. The work in this repository goes with it, unless `noDiff` is set or no slice is a diff. */
export type HandoffDraft = Draft & Pick<Handoff, "done" | "left" | "files"> & { noDiff?: boolean }

export async function handOff(parts: MessageParts, draft: HandoffDraft): Promise<Sent> {
  const { text, done, left, files, thread, topic, fromAgent, noDiff, folder = parts.workspace.folder } = draft
  requireText(text, "the goal")
  const offline = await reachRelay(parts)
  const to = await resolveAddress(parts, draft.to, offline)

  const { diff, others } = splitSlices(draft.slices)
  const root = diff ? await repositoryRoot(folder, "A diff") : await repositoryAround(folder)
  const remotes = root ? await Remotes.of(root) : undefined
  const withWork = !noDiff && (diff || others.length === 0)
  const code =
    remotes &&
    (withWork ? await codeOf(remotes, await workSpan(remotes, { ref: diff?.ref })) : await startOnly(remotes))
  const attachments = [...(code?.attachments ?? []), ...(await buildSlices(folder, others))]

  const content = { text, thread, topic, fromAgent, handoff: { done, left, files, ...code?.handoff } }
  return submit(
    parts,
    await prepare(parts, { kind: "handoff", intent: "question", to, content, attachments, folder }, draft.override),
    offline,
  )
}
