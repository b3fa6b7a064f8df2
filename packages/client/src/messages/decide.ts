import { join } from "node:path"
import { badInput, failure, messageId, type RandomId } from "@crosstalk/protocol"
import { parseMessageId } from "../base/ids.ts"
import { appendEntry, DECISIONS, hasEntry } from "../git/decisions-file.ts"
import { repositoryRoot } from "../git/git.ts"
import type { MessageParts } from "./parts.ts"
import { resolveAddress } from "./resolve.ts"
import { type Override, prepare, reachRelay, type Sent, submit, vet } from "./submit.ts"

export interface Decision {
  text: string
  rationale?: string
  supersedes?: string
  tell?: string
  /** The checkout whose file it goes in. The default is the account's folder. */
  folder?: string
  override?: Override
}

export interface Decided {
  id: RandomId
  path: string
  branch: string | undefined
  setUnionMerge: boolean
  told?: Sent
}

/** The message is checked before the file is written, so that only the relay can still refuse it afterwards. */
export async function decide(
  parts: MessageParts,
  { text, rationale, tell, override, folder = parts.workspace.folder, ...decision }: Decision,
): Promise<Decided> {
  if (!text.trim()) throw badInput("Not recorded: the decision is empty.")
  const root = await repositoryRoot(folder, "Recording a decision")
  const supersedes = decision.supersedes ? await knownDecision(parts, root, decision.supersedes) : undefined
  const id = messageId()
  const content = { text, decision: { rationale, supersedes } }

  const offline = tell ? await reachRelay(parts) : undefined
  const to = tell ? await resolveAddress(parts, tell, offline) : undefined
  const prepared = to
    ? await prepare(parts, { id, kind: "decision", intent: "fyi", to, content, folder }, override)
    : await vet(parts, content, [], override)

  const recorded = await appendEntry(root, {
    id,
    by: parts.contacts.me.state.handle,
    at: new Date(),
    text,
    rationale,
    supersedes,
  })
  const decided = {
    id,
    path: join(root, DECISIONS),
    branch: (await parts.workspace.place(folder)).branch,
    ...recorded,
  }
  if (!prepared) return decided
  const told = await submit(parts, prepared, offline).catch((error: Error) => {
    throw failure("partly_done", `Recorded as id=${id}, so do not decide it again; but nobody was told.`, {
      cause: error,
    })
  })
  return { ...decided, told }
}

/** A colleague's decision can be superseded before their commit has been pulled. */
async function knownDecision({ inbox }: Pick<MessageParts, "inbox">, root: string, typedId: string): Promise<RandomId> {
  const id = parseMessageId(typedId)
  // A message that cannot be fetched is reported below as not found.
  if (hasEntry(root, id) || (await inbox.get(id).catch(() => undefined))?.message.kind === "decision") return id
  throw badInput(`Not recorded: no decision in ${DECISIONS} or in your mail has id=${id}.`)
}
