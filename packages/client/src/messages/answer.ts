import { badInput, currentDevices, intentOf, type Outcome, outcomesOpenTo, type RandomId } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { splitSlices } from "../git/outgoing-code.ts"
import { returnedWork } from "../git/returned-work.ts"
import { buildSlices } from "../git/slices.ts"
import { forgetTaken, rememberedRepository } from "../git/taken-worktrees.ts"
import { followUp, followUpOwn } from "./destination.ts"
import type { ReceivedMessage } from "./received.ts"
import { type Draft, requireText } from "./send.ts"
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

/** Moves an ask or a handoff on. Answering any other message is a plain reply. */
export async function answer(client: Client, reply: Reply): Promise<Sent> {
  const { messageId, text = "", outcome = "answer" } = reply
  const received = await client.inbox.get(messageId)
  const plainReply = !received.item && outcome === "answer" && !received.own
  if (!plainReply) requireOpenTo(client, received, outcome)
  if (outcome === "answer") requireText(text, "the answer")
  const { item, message } = received
  // In a room, only a reply is for everyone. An outcome wakes just those whom it concerns.
  const concerned =
    outcome !== "withdraw" ? [message.sender] : item?.taker ? [item.taker] : message.to.map(({ person }) => person)
  const amongOwn = message.sender === client.contacts.me.id && message.to[0]?.person === message.sender
  const to = amongOwn
    ? await followUpOwn(client, message, outcome === "withdraw")
    : followUp(client.contacts, message, plainReply ? undefined : concerned)
  const here = reply.folder ?? client.workspace.folder
  const { diff, others } = outcome === "done" ? splitSlices(reply.slices) : { diff: undefined, others: reply.slices }
  const returnsWork = outcome === "done" && !reply.noDiff && (diff || !others?.length)
  const work = returnsWork ? await returnedWork(client.home, message, { here, named: !!reply.folder, diff }) : undefined
  if (returnsWork && !work) await refuseIfBuiltElsewhere(client, message.id)
  const attachments = [...(work?.attachments ?? []), ...(await buildSlices(here, others))]
  const content = { text, standIn: reply.standIn, built: reply.built, handoff: work?.handoff }
  const form = plainReply
    ? ({ kind: "message", intent: received.intent === "fyi" ? "fyi" : "question" } as const)
    : ({ kind: "answer", intent: intentOf(outcome), outcome } as const)
  const prepared = await prepare(
    client,
    { ...form, to, answering: received.message, content, attachments, folder: work?.folder ?? here },
    reply.override,
  )
  if (outcome === "accept") await reply.consent(received)

  const sent = await submit(client, prepared, await reachRelay(client))
  if (outcome === "done" || outcome === "decline") forgetTaken(client.home, message.id)
  // Whoever has dealt with it needs no notice of it.
  if (!received.own && outcome !== "withdraw" && !client.inbox.hasRead(received.delivery))
    await client.inbox.consume([received.delivery], { unattended: reply.standIn })
  return sent
}

/** A `done` is final, so it must not go without the work by accident. */
async function refuseIfBuiltElsewhere({ home, contacts, inbox }: Client, handoff: RandomId): Promise<void> {
  if (currentDevices(contacts.me.state).length === 1 || rememberedRepository(home, handoff)) return
  for await (const { message } of inbox.history(false)) {
    if (message.id === handoff) return
    if (message.replyTo === handoff && message.sender === contacts.me.id && message.content.built)
      throw badInput(
        "Not sent: you took this handoff on another machine, and the work is there. Answer from that one, or send no code with `crosstalk answer --no-diff`.",
      )
  }
}

export function requireOpenTo({ contacts }: Client, { item, message }: ReceivedMessage, outcome: Outcome): void {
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
