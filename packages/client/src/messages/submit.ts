import { resolve } from "node:path"
import {
  badInput,
  type Content,
  checkSize,
  failure,
  type Intent,
  type Kind,
  type Landing,
  MAX_LABEL_CHARS,
  MAX_TEXT_BYTES,
  type Message,
  messageId,
  type Outcome,
  type RandomId,
  Refused,
  type Slice,
} from "@crosstalk/protocol"
import { catchTransient } from "../connection/transient.ts"
import type { Attachment } from "../git/attachment.ts"
import { checkoutOf } from "../git/checkouts.ts"
import { checkSliceCount } from "../git/slices.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { visiblePlace } from "../presence/place.ts"
import type { Passage } from "../secrets/scan.ts"
import { loadScanner } from "../secrets/scanner.ts"
import { LiveCodes } from "../store/live-codes.ts"
import type { Destination } from "./destination.ts"
import type { OutboxEntry } from "./outbox.ts"
import type { MessageParts } from "./parts.ts"
import { threadOf } from "./received.ts"
import { routesTo } from "./resolve.ts"
import { seal } from "./seal.ts"
import { applySendRules } from "./send-rules.ts"
import { sealSlice } from "./transfer.ts"

/** The input that every sending verb builds. */
export interface OutgoingMessage {
  id?: RandomId
  kind: Kind
  intent: Intent
  outcome?: Outcome
  to: Destination
  answering?: Message
  content: Omit<Content, "origin" | "slices" | "toSession" | "movedBy">
  attachments?: Attachment[]
  /** The checkout that the message is about. The default is the account's folder. */
  folder?: string
}

/** Asks a human whether to send in spite of these findings. Only a terminal has one. */
export type Override = (findings: string[], source: CodeSource | undefined) => Promise<boolean>

/** Where the code and files of a message come from. */
export interface CodeSource {
  folder: string
  branch: string | undefined
  files: string[]
}

export interface PreparedMessage extends OutboxEntry {
  to: string
  source: CodeSource | undefined
  /** It hands work over or back, with no diff or commits. */
  lacksCode: boolean
  /** It is an outcome of a leaver's handoff. */
  unheard?: boolean
  /** Those left out, by this session's send rules or for a forked log. */
  withheld: string[]
  listed: Omit<Slice, "key" | "hash">[]
}

export type Sent = { id: RandomId; to: string; withheld: string[]; slices: PreparedMessage["listed"] } & Pick<
  PreparedMessage,
  "source" | "lacksCode" | "unheard"
> &
  (
    | {
        status: "stored"
        landing: Landing | null | undefined
        lowered: boolean
        reached: number
        /** Those whose unread quota is full. */
        missed: string[]
      }
    /** `unconfirmed`: the link failed with the envelope on the wire, so the relay may have it. */
    | { status: "queued"; unconfirmed: boolean; cause: Refused }
  )

/** Connects, and sends older mail first. Gives the reason if the relay is away. */
export function reachRelay({
  connection,
  outbox,
}: Pick<MessageParts, "connection" | "outbox">): Promise<Refused | undefined> {
  return connection
    .connect()
    .then(outbox.flush)
    .then(() => undefined, catchTransient)
}

/** Checks, scans and seals. Nothing has left the machine yet. */
export async function prepare(
  parts: MessageParts,
  outgoing: OutgoingMessage,
  override?: Override,
): Promise<PreparedMessage> {
  const { id = messageId(), kind, intent, outcome, answering, content, attachments = [] } = outgoing
  const to = applySendRules(parts, outgoing.to)
  checkSliceCount(attachments.length)
  const { folder = parts.workspace.folder } = outgoing
  const files = [...new Set(attachments.flatMap((attachment) => attachment.files ?? []))]
  const hasCode = attachments.some((attachment) => attachment.kind === "diff" || attachment.kind === "commits")
  const source =
    hasCode || files.length > 0 ? { folder, branch: (await parts.workspace.place(folder)).branch, files } : undefined
  // A command's plain text goes from anywhere, with no place. An agent's text is about the place that it works in.
  if (source || parts.session || kind === "handoff" || kind === "decision") parts.workspace.requireOwn(folder)
  for (const path of attachments.flatMap((each) => (each.kind === "file" && each.files) || []))
    parts.workspace.requireOwn(resolve(checkoutOf(folder) ?? folder, path))
  await vet(parts, content, attachments, override && ((findings) => override(findings, source)))

  const sealed = attachments.map(sealSlice)
  const slices = sealed.length > 0 ? sealed.map(({ slice }) => slice) : undefined
  // Work is no use without its repository, hidden or not.
  const { hidden, ...place } =
    kind === "handoff" || (outcome === "done" && hasCode)
      ? { hidden: false, ...(await parts.workspace.place(folder)) }
      : await visiblePlace(parts, folder)
  const { role, project } = parts.profile
  const origin = { session: parts.session?.name, ...place, ...(hidden && !to.own ? {} : { role, project }) }
  // A session's name is shown to peers, and a hidden one has none to show.
  if (hidden && !to.own && parts.profile.name) origin.session = undefined
  const movedBy = to.own && parts.agent.triggeredBy?.()
  const envelope = await seal(parts.contacts, {
    ...{
      id,
      at: parts.contacts.relayTime().getTime(),
      kind,
      intent,
      outcome,
      replyTo: answering?.id,
    },
    sliceChunks: slices && sealed.map((each) => each.sealed.chunkCount),
    room: to.room ? { id: to.room } : undefined,
    to: await routesTo(parts, to, origin, answering),
    content: {
      ...content,
      origin,
      slices,
      toSession: to.own ? (to.own.length > 1 ? "all" : to.own[0]?.name) : to.session,
      movedBy,
      thread: content.thread ?? (answering && threadOf(answering)),
    },
  })
  const listed = sealed.map(({ slice: { key, hash, ...described } }) => described)
  return {
    envelope,
    slices: sealed.map((each) => each.sealed),
    to: to.address,
    source,
    unheard: to.unheard,
    lacksCode: !hasCode && (kind === "handoff" || outcome === "done"),
    withheld: [...to.withheld, ...(to.forked ?? [])],
    listed,
  }
}

/** Ends in one of three ways: the relay has it on disk, the outbox has it on disk, or it throws and says so. */
export async function submit(
  parts: Pick<MessageParts, "contacts" | "outbox" | "agent">,
  prepared: PreparedMessage,
  offline: Refused | undefined,
): Promise<Sent> {
  const { to, withheld, source, lacksCode, unheard } = prepared
  const sent = { id: prepared.envelope.id, to, withheld, slices: prepared.listed, source, lacksCode, unheard }
  const toOwnSession = !unheard && prepared.envelope.to.some(({ person }) => person === parts.contacts.me.id)
  parts.agent.onSending?.(prepared.envelope, toOwnSession)
  const receipt = offline ?? (await parts.outbox.submit(prepared).catch(catchTransient))
  if (receipt instanceof Refused) {
    try {
      parts.outbox.put(prepared)
    } catch (cause) {
      const problem = offline
        ? "Not sent: the relay is away, and the message could not be queued."
        : `The relay did not confirm id=${sent.id}, and it could not be queued. \`crosstalk sent ${sent.id}\` shows whether it arrived.`
      throw failure("file_failed", problem, { cause })
    }
    return { ...sent, status: "queued", unconfirmed: !offline, cause: receipt }
  }
  const { recipients, landing, lowered = false } = receipt
  const missed = recipients
    .filter(({ status }) => status === "refused")
    .map(({ person }) => parts.contacts.handleOf(person))
  // Mail to our own session may wait if another person triggered it. The relay
  // cannot see that, so its landing may be wrong.
  const relayed = toOwnSession && !!parts.agent.triggeredBy?.().length
  return {
    ...sent,
    status: "stored",
    landing: landing && relayed ? undefined : landing,
    lowered,
    reached: recipients.length - missed.length,
    missed,
  }
}

export async function vet(
  { home }: Pick<IdentityParts, "home">,
  content: OutgoingMessage["content"],
  attachments: Attachment[],
  override?: Override,
): Promise<void> {
  const { text, thread = "", fromAgent = "", handoff, decision } = content
  const labels = {
    "the thread's name": thread,
    "the agent's name": fromAgent,
    "a label": attachments.map(({ label }) => label).join("\n"),
  }
  const texts = {
    "the text": text,
    done: handoff?.done,
    left: handoff?.left,
    files: handoff?.files?.join("\n"),
    "the rationale": decision?.rationale,
  }
  checkSize("the text", Buffer.byteLength(Object.values(texts).join("")), MAX_TEXT_BYTES, "bytes")
  checkSize("the thread's name", thread.length, MAX_LABEL_CHARS, "characters")
  checkSize("the agent's name", fromAgent.length, MAX_LABEL_CHARS, "characters")

  const words = Object.entries({ ...texts, ...labels }).flatMap(([name, value]): Passage[] =>
    value ? [{ name, text: value }] : [],
  )
  const { findSecrets } = await loadScanner()
  const passages = [...words, ...attachments.flatMap((attachment) => attachment.passages)]
  for (const code of new LiveCodes(home).patterns()) {
    const holder = passages.find((passage) => code.test(passage.text))
    if (holder) throw badInput(`Not sent: ${holder.name} holds a live device code. Whoever got it would become you.`)
  }
  const findings = await findSecrets(passages)
  if (findings.length > 0 && !(await override?.(findings, undefined)))
    throw new Refused({ code: "secret_found", findings })
}
