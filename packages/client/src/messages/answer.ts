import {
  badInput,
  currentDevices,
  deliveryId,
  intentOf,
  type Outcome,
  outcomesOpenTo,
  type RandomId,
  Refused,
} from "@crosstalk/protocol"
import { parseMessageId } from "../base/ids.ts"
import { catchTransient } from "../connection/transient.ts"
import { splitSlices } from "../git/outgoing-code.ts"
import { returnedWork } from "../git/returned-work.ts"
import { buildSlices } from "../git/slices.ts"
import { forgetTaken, rememberedRepository } from "../git/taken-worktrees.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { type Draft, requireText } from "./draft.ts"
import { resolveOwnAddress } from "./own-address.ts"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"
import { followUp, followUpOwn } from "./resolve.ts"
import { prepare, reachRelay, type Sent, submit } from "./submit.ts"

export interface Reply extends Pick<Draft, "slices" | "folder" | "override"> {
  messageId: string
  text?: string
  outcome?: Outcome
  standIn?: boolean
  /** With `accept`: the work has been built on this machine. */
  built?: boolean
  /** With `done`: send no code back. */
  noDiff?: boolean
  /** Gets the human's yes to taking on a handoff, or throws. */
  consent(handoff: ReceivedMessage): Promise<unknown>
}

/** Applies an outcome to an ask or a handoff. Answering any other message is a plain reply. */
export function answer(parts: MessageParts, response: Reply): Promise<Sent> {
  return respond(parts, response, false)
}

/** Writes back to any message, one's own too, and leaves an ask or a handoff as it is. */
export function reply(parts: MessageParts, messageId: string, text: string): Promise<Sent> {
  return respond(parts, { messageId, text, consent: async () => {} }, true)
}

async function respond(parts: MessageParts, reply: Reply, onlyWords: boolean): Promise<Sent> {
  const { messageId, text = "", outcome = "answer" } = reply
  const received = await lookUp(parts, messageId)
  const plainReply = onlyWords || (!received.item && outcome === "answer" && !received.own)
  if (!plainReply) requireOpenTo(parts, received, outcome)
  if (outcome === "answer") requireText(text, "the answer")
  const { item, message } = received
  // In a room, only a reply is for everyone. An outcome wakes just those whom it concerns.
  const concerned =
    outcome !== "withdraw" ? [message.sender] : item?.taker ? [item.taker] : message.to.map(({ person }) => person)
  const amongOwn = message.sender === parts.contacts.me.id && message.to[0]?.person === message.sender
  // A message from a terminal or the page has no session to reply to, so a reply goes to the session that received it.
  const followsOwn = onlyWords && amongOwn && !message.content.origin.session
  const replyTo = received.own && !message.room ? message.to.map(({ person }) => person) : undefined
  const unheard = received.fromLeaver && !plainReply
  const to = unheard
    ? { people: [parts.contacts.me], address: received.from, unheard }
    : followsOwn
      ? await resolveOwnAddress(parts, message.content.toSession, undefined)
      : amongOwn
        ? await followUpOwn(parts, message, outcome === "withdraw")
        : followUp(parts.contacts, message, plainReply ? replyTo : concerned)
  const here = reply.folder ?? parts.workspace.folder
  const { diff, others } = outcome === "done" ? splitSlices(reply.slices) : { diff: undefined, others: reply.slices }
  const returnsWork = outcome === "done" && !unheard && !reply.noDiff && (diff || !others?.length)
  const work = returnsWork ? await returnedWork(parts.home, message, { here, named: !!reply.folder, diff }) : undefined
  if (returnsWork && !work) await refuseIfBuiltElsewhere(parts, message.id)
  const attachments = [...(work?.attachments ?? []), ...(await buildSlices(here, others))]
  const isAnswer = (plainReply && !received.own && received.intent !== "fyi") || undefined
  const content = { text, isAnswer, standIn: reply.standIn, built: reply.built, handoff: work?.handoff }
  const form = plainReply
    ? ({ kind: "message", intent: isAnswer ? "question" : "fyi" } as const)
    : ({ kind: "answer", intent: intentOf(outcome), outcome } as const)
  const prepared = await prepare(
    parts,
    { ...form, to, answering: received.message, content, attachments, folder: work?.folder ?? here },
    reply.override,
  )
  if (outcome === "accept") await reply.consent(received)

  const sent = await submit(parts, prepared, await reachRelay(parts))
  if (unheard) await parts.inbox.consume([deliveryId(sent.id, 0)])
  if (outcome === "done" || outcome === "decline") forgetTaken(parts.home, message.id)
  // Whoever has dealt with it needs no notice of it.
  if (!received.own && outcome !== "withdraw" && !followsOwn && !parts.inbox.hasRead(received.delivery))
    await parts.inbox.consume([received.delivery], { unattended: reply.standIn })
  // The relay predicts a notice, but a call that is waiting on the ask gets the answer at once, and with no notice.
  const mayBeAwaited = message.kind === "ask" && !plainReply && outcome !== "withdraw"
  return sent.status === "stored" && mayBeAwaited ? { ...sent, landing: undefined } : sent
}

/** With the relay away, the local copy may have the message, and the response can then be queued. */
async function lookUp(
  { inbox, history }: Pick<MessageParts, "inbox" | "history">,
  typedId: string,
): Promise<ReceivedMessage> {
  const asked = await inbox.get(typedId).catch(catchTransient)
  if (!(asked instanceof Refused)) return asked
  return (await history.copied(parseMessageId(typedId))) ?? Promise.reject(asked)
}

/** A `done` is final, so it must not go without the work by accident. */
async function refuseIfBuiltElsewhere(
  { home, contacts, inbox }: Pick<MessageParts, "home" | "contacts" | "inbox">,
  handoff: RandomId,
): Promise<void> {
  if (currentDevices(contacts.me.state).length === 1 || rememberedRepository(home, handoff)) return
  for await (const { message } of inbox.history(false)) {
    if (message.id === handoff) return
    if (message.replyTo === handoff && message.sender === contacts.me.id && message.content.built)
      throw badInput(
        "Not sent: you took this handoff on another machine, and the work is there. Answer from that one, or send no code with `crosstalk answer --no-diff`.",
      )
  }
}

export function requireOpenTo(
  { contacts }: Pick<IdentityParts, "contacts">,
  { item, message }: ReceivedMessage,
  outcome: Outcome,
): void {
  if (!item) throw badInput(`Not sent: that is no ask or handoff of someone else's, so there is nothing to ${outcome}.`)
  const possible = outcomesOpenTo(contacts.me.id, message, item)
  if (possible.includes(outcome)) return
  const state = `that ${message.kind} is ${item.state}${item.state === "accepted" && item.taker ? ` by ${contacts.handleOf(item.taker)}` : ""}`
  throw badInput(
    possible.length > 0
      ? `Not sent: ${state}, and your possible outcomes are: ${possible.join(", ")}. To only write back, send with reply_to.`
      : `Not sent: ${state}, so it needs nothing from you. To add something, send with reply_to.`,
  )
}
