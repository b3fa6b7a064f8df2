import * as z from "zod"
import type { SessionState } from "./presence.ts"
import type { Intent } from "./vocabulary.ts"

export const Landing = z.enum(["now", "next_boundary", "when_idle"])
export type Landing = z.infer<typeof Landing>

/** The one gate for every message. The relay runs it before it offers mail, and the client again before a notice. */
export function landing(intent: Intent, state: SessionState): Landing {
  if (state === "idle") return "now"
  return intent === "fyi" ? "when_idle" : "next_boundary"
}
