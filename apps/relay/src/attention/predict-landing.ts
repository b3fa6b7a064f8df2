import {
  type Arriving,
  type Attention,
  type DeliveryId,
  EVERYONE,
  isHeld,
  type Landing,
  landing,
  splitDeliveryId,
} from "@crosstalk/protocol"
import type { RosterSession } from "../presence/sessions.ts"

export interface Predictable extends Arriving {
  id: DeliveryId
  kind: string
}

/** When `session` would take the mail, going by what it has reported. The session itself decides. */
export function landingAt(mail: Predictable, session: RosterSession, rules: Attention, now: Date): Landing {
  const { ownWork = false, asksFirst = true, unguarded = [] } = session.intake ?? {}
  if (isForStandIn(mail, session)) return isHeld(mail, rules, now) ? "held" : "now"
  const answersAsk = mail.kind === "answer" && mail.intent === "question"
  const guards = !(mail.sender === mail.recipient || answersAsk || unguarded.includes(mail.sender))
  return landing({ ...mail, guards }, { state: session.state, ownWork, asksFirst }, rules, now)
}

export function isForStandIn(mail: Predictable, session: RosterSession): boolean {
  return mail.kind === "ask" && !!session.intake?.standInFor.includes(mail.sender) && !isPassedOn(mail, session)
}

export function isPassedOn({ id }: Predictable, { intake }: RosterSession): boolean {
  return intake?.passedOn.includes(splitDeliveryId(id).message) ?? false
}

/**
 * The landing that a sender may be told of; null if no session can be notified. A mute must look like focus. Only
 * `blocking` mail would land differently under the two, so it gets no prediction (undefined).
 */
export function predictLanding(
  mail: Predictable,
  session: RosterSession | undefined,
  rules: Attention,
  now: Date,
): Landing | null | undefined {
  if (mail.intent === "blocking") return session?.wakeable ? undefined : null
  const overBudget = session?.overBudget.some(
    (spent) => spent === mail.sender || (spent === EVERYONE && mail.sender !== mail.recipient),
  )
  if (overBudget || isHeld(mail, rules, now)) return "held"
  return session?.wakeable ? landingAt(mail, session, rules, now) : null
}
