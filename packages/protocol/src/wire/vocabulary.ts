/** The words that a sender chooses from. They have a file of their own so that listing the tools loads little. */
import * as z from "zod"

/** From the least pressing to the most. */
export const INTENTS = ["fyi", "question", "blocking"] as const
export const Intent = z.enum(INTENTS)
export type Intent = z.infer<typeof Intent>

/** An `invitation` only causes the notice of a room's invitation. No read returns one. */
export const Kind = z.enum(["message", "ask", "answer", "handoff", "decision", "invitation"])
export type Kind = z.infer<typeof Kind>

export const Outcome = z.enum(["answer", "accept", "decline", "done", "withdraw"])
export type Outcome = z.infer<typeof Outcome>

export const Topic = z.enum(["task", "question", "status", "review"])
export type Topic = z.infer<typeof Topic>
