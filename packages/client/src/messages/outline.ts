import { hashOf, type PersonId } from "@crosstalk/protocol"
import type { Outline } from "../store/history-outlines.ts"
import { isAnswer, type ReceivedMessage } from "./received.ts"
import { threadKey } from "./search-text.ts"

export function outlineOf(me: PersonId, { message, own, intent }: ReceivedMessage): Outline {
  const { kind, sender, room, replyTo, to, content } = message
  // What we wrote to a session of ours, from a terminal or the page, is that session's to read.
  const outgoing = own || (sender === me && !content.origin.session)
  const party = room?.id ?? (own ? [...new Set(to.map(({ person }) => person))].sort().join() : sender)
  return {
    // The sender chooses a thread's name. The party is in the key, so nobody can write into another's conversation.
    conversation: hashOf(`${party} ${threadKey(message)}`).slice(0, 24),
    room: room?.id,
    outgoing,
    question: kind === "message" && intent !== "fyi" && !isAnswer(message) && (own || !outgoing),
    answers: outgoing ? undefined : replyTo,
    decision: kind === "decision",
    supersedes: kind === "decision" ? content.decision?.supersedes : undefined,
  }
}
