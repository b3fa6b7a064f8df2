import { type Arriving, type Attention, EVERYONE, type Landing, landing } from "@crosstalk/protocol"
import type { RosterSession } from "../presence/sessions.ts"

/**
 * What a sender may learn of when their mail will land; null if no session can be told. A mute
 * looks just like focus. Only `blocking` would tell them apart, so of that nothing is said.
 */
export function outlook(
  mail: Arriving,
  session: Pick<RosterSession, "state" | "wakeable" | "overBudget"> | undefined,
  rules: Attention,
  now: Date,
): Landing | null | undefined {
  const when = landing(mail, session?.state ?? "idle", rules, now)
  if (mail.intent === "blocking") return session?.wakeable ? undefined : null
  if (when === "held" || session?.overBudget.some((spent) => spent === mail.sender || spent === EVERYONE)) return "held"
  return session?.wakeable ? when : null
}
