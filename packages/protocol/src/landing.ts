import * as z from "zod"
import { type Attention, isMuted, isOccupied } from "./attention.ts"
import type { Hash, PersonId } from "./ids.ts"
import type { SessionState } from "./presence.ts"
import type { Intent } from "./vocabulary.ts"

export const Landing = z.enum(["now", "next_boundary", "when_idle", "held"])
export type Landing = z.infer<typeof Landing>

export interface Arriving {
  intent: Intent
  sender: PersonId
  room?: Hash | null
  stranger: boolean
}

/** The one gate for every message. The relay runs it before it offers mail, and the client again before a notice. */
export function landing(
  { intent, sender, room, stranger }: Arriving,
  state: SessionState,
  rules: Attention,
  now: Date,
): Landing {
  if (isMuted(rules, sender, now) || isMuted(rules, room, now)) return "held"
  const urgency = stranger ? "fyi" : intent
  if (urgency !== "blocking" && isOccupied(rules, now)) return "held"
  if (state === "idle") return "now"
  return urgency === "fyi" ? "when_idle" : "next_boundary"
}

export function isDue(when: Landing): boolean {
  return when === "now" || when === "next_boundary"
}
