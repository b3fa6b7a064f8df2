import type { Hash, PersonId } from "../base/ids.ts"
import { type Attention, isMuted, isOccupied } from "../wire/attention.ts"
import type { Activity, Landing } from "../wire/presence.ts"
import type { Intent } from "../wire/vocabulary.ts"

export interface Arriving {
  intent: Intent
  sender: PersonId
  recipient: PersonId
  room?: Hash | null
  stranger: boolean
}

/** Whether the person's own rules hold the message, whatever their sessions are doing. */
export function isHeld(mail: Arriving, rules: Attention, now: Date): boolean {
  if (isMuted(rules, mail.sender, now) || isMuted(rules, mail.room, now)) return true
  return mail.sender !== mail.recipient && urgencyOf(mail) !== "blocking" && isOccupied(rules, now)
}

/**
 * When a session is told of a message. Mail that `guards` would put the session's next action behind a dialog, so it
 * is kept out of work that runs by itself. The session decides by this, and the relay predicts by it for the sender.
 */
export function landing(
  mail: Arriving & { guards: boolean },
  { state, ownWork, asksFirst }: Activity,
  rules: Attention,
  now: Date,
): Landing {
  if (isHeld(mail, rules, now)) return "held"
  const urgency = urgencyOf(mail)
  const interrupts = !mail.guards || urgency === "blocking"
  if (state === "idle") return interrupts || !ownWork ? "now" : "when_idle"
  return urgency !== "fyi" && (interrupts || asksFirst) ? "next_boundary" : "when_idle"
}

export function isDue(when: Landing): boolean {
  return when === "now" || when === "next_boundary"
}

function urgencyOf({ intent, stranger }: Arriving): Intent {
  return stranger ? "fyi" : intent
}
