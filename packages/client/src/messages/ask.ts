import { once } from "node:events"
import { badInput, HOUR_MS, type PersonLog, type RandomId, Refused, SECOND_MS } from "@crosstalk/protocol"
import { catchTransient } from "../connection/transient.ts"
import { buildSlices } from "../git/slices.ts"
import { type Peer, peerOf } from "../presence/peers.ts"
import { logged } from "../store/client-log.ts"
import { type Draft, requireText } from "./draft.ts"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"
import { resolveAddress } from "./resolve.ts"
import { prepare, reachRelay, type Sent, submit } from "./submit.ts"

const DEFAULT_TIMEOUT_SECONDS = 100
const MAX_TIMEOUT_SECONDS = HOUR_MS / SECOND_MS
const POLL_MS = SECOND_MS
/** Someone at the keyboard closes a dialog within this. */
const DIALOG_PATIENCE_MS = 5 * SECOND_MS
/** The relay goes by a session's last report, and the ask's arrival brings a fresh one within this. */
const REPORT_PATIENCE_MS = SECOND_MS / 2

export interface Waiting {
  timeoutSeconds?: number
  /** Fire it once the answer has been consumed, or the caller has given up. Until then no session is woken for it. */
  over: AbortSignal
  onProgress?(waitedSeconds: number, timeoutSeconds: number): void
}

export type Unanswered =
  "no_session" | "held" | "waits" | "at_dialog" | "asked" | "timeout" | "withdrawn" | "returned" | "relay_away"

/** Unless it was withdrawn, a question that is unanswered here stays open, and its answer comes as mail. */
export type Asked = { sent: Sent } & ({ answer: ReceivedMessage } | (NoAnswer & { peer?: Peer }))

/** `passedOn`: their stand-in could not tell, and left it for them. */
interface NoAnswer {
  why: Unanswered
  passedOn?: boolean
}

export async function ask(parts: MessageParts, draft: Draft, waiting: Waiting): Promise<Asked> {
  const { text, thread, topic, fromAgent } = draft
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, over } = waiting
  requireText(text, "the question")
  if (!(timeoutSeconds >= 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS))
    throw badInput(`The timeout must be from 0 to ${MAX_TIMEOUT_SECONDS} seconds.`)

  const offline = await reachRelay(parts)
  const to = await resolveAddress(parts, draft.to, offline)
  if (to.room || to.several)
    throw badInput(
      "Not sent: an ask goes to one person. To put it to a room or to several, send it with the intent question.",
    )
  const { folder = parts.workspace.folder } = draft
  const attachments = await buildSlices(folder, draft.slices)
  const prepared = await prepare(
    parts,
    { kind: "ask", intent: "question", to, content: { text, thread, topic, fromAgent }, attachments, folder },
    draft.override,
  )
  const { id } = prepared.envelope
  over.throwIfAborted()

  // The watch starts before the ask is sent, so that no answer is missed.
  parts.connection.request("item.watch", { id }).catch(logged(parts.home, "watch an ask"))
  once(over, "abort")
    .then(() => parts.inbox.settled())
    .then(() => parts.connection.request("item.unwatch", { id }))
    // A watch also ends with its connection.
    .catch(() => {})
  const sent = await submit(parts, prepared, offline)
  if (sent.status === "queued") return { sent, why: "relay_away" }

  const result = await awaitAnswer(parts, id, { ...waiting, timeoutSeconds }).catch(catchTransient)
  if (result instanceof Refused) return { sent, why: "relay_away" }
  if (!("why" in result)) return { sent, answer: result }
  return {
    sent,
    ...result,
    peer: await peerOf(parts, to.people[0] as PersonLog).catch(logged(parts.home, "look up who was asked")),
  }
}

async function awaitAnswer(
  parts: Pick<MessageParts, "connection" | "inbox">,
  id: RandomId,
  { timeoutSeconds, over, onProgress }: Waiting & { timeoutSeconds: number },
): Promise<ReceivedMessage | NoAnswer> {
  const { connection, inbox } = parts
  const started = performance.now()
  let lastAttended = started
  while (!over.aborted) {
    const leftMs = started + timeoutSeconds * SECOND_MS - performance.now()
    const changed = connection.next("items_changed", Math.max(0, Math.min(POLL_MS, leftMs)), over)
    await connection.connect()
    const { item, answer, prospect, asked, waits, passedOn } = await connection.request("item.watch", { id })
    if (item?.state === "withdrawn" || item?.state === "returned") return { why: item.state }
    const received = answer && (await inbox.opened(answer))
    if (received?.message.replyTo === id && ["peer", "self"].includes(received.standing)) return received

    const now = performance.now()
    if (prospect !== "at_dialog") lastAttended = now
    if (prospect === "no_session" || prospect === "held") return { why: prospect, passedOn }
    // Two sessions that wait on each other would otherwise both sit out their timeouts.
    if (asked) return { why: "asked", passedOn }
    if (waits && (leftMs <= 0 || now - started >= REPORT_PATIENCE_MS)) return { why: "waits", passedOn }
    if (now - lastAttended >= DIALOG_PATIENCE_MS) return { why: "at_dialog", passedOn }
    if (leftMs <= 0) return { why: "timeout", passedOn }
    onProgress?.((now - started) / SECOND_MS, timeoutSeconds)
    await changed
  }
  return { why: "timeout" }
}
