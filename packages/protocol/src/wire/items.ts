import * as z from "zod"
import { orUnknown } from "./versions.ts"
import type { Intent, Kind, Outcome } from "./vocabulary.ts"

/** An item is an ask or a handoff: a message with one state, kept on the relay. It is `returned` once nobody is left who could answer it. */
export const ItemState = z.enum([
  "open",
  "answered",
  "accepted",
  "declined",
  "done",
  "withdrawn",
  "returned",
  "expired",
])
export type ItemState = z.infer<typeof ItemState>

export const ITEM_KINDS: readonly string[] = ["ask", "handoff"]

export interface Move {
  kind: Kind
  from: ItemState
  /** The taker is the recipient who accepted. */
  by: "sender" | "recipient" | "taker"
  to: ItemState
}

/**
 * Every way in which an item can change. The relay applies these as one conditional update.
 * A room's handoff stays open for the others when one member declines.
 */
export const MOVES: Record<Outcome, Move[]> = {
  answer: [{ kind: "ask", from: "open", by: "recipient", to: "answered" }],
  accept: [{ kind: "handoff", from: "open", by: "recipient", to: "accepted" }],
  decline: [
    { kind: "ask", from: "open", by: "recipient", to: "declined" },
    { kind: "handoff", from: "open", by: "recipient", to: "declined" },
    { kind: "handoff", from: "accepted", by: "taker", to: "declined" },
  ],
  done: [{ kind: "handoff", from: "accepted", by: "taker", to: "done" }],
  withdraw: [
    { kind: "ask", from: "open", by: "sender", to: "withdrawn" },
    { kind: "handoff", from: "open", by: "sender", to: "withdrawn" },
    { kind: "handoff", from: "accepted", by: "sender", to: "withdrawn" },
  ],
}

/**
 * The relay also takes these. A client offers none of them, but one may have been queued on a machine that knew of an
 * accept that the relay has since lost.
 */
export const RELAY_MOVES: Record<Outcome, Move[]> = {
  ...MOVES,
  done: [...MOVES.done, { kind: "handoff", from: "open", by: "recipient", to: "done" }],
}

export const Item = z.object({ state: orUnknown(ItemState), taker: z.string().nullish() })
export type Item = z.infer<typeof Item>

/** What `person`, a party to the item, may do with it now. */
export function outcomesOpenTo(
  person: string,
  { kind, sender, to }: { kind: Kind; sender: string; to: { person: string }[] },
  { state, taker }: Item,
): Outcome[] {
  const is = {
    sender: person === sender,
    recipient: to.some((each) => each.person === person),
    taker: person === taker,
  }
  return (Object.keys(MOVES) as Outcome[]).filter((outcome) =>
    MOVES[outcome].some((move) => move.kind === kind && move.from === state && is[move.by]),
  )
}

export function intentOf(outcome: Outcome): Intent {
  return outcome === "answer" ? "question" : "fyi"
}

/** Whether anyone could answer an ask now. `at_dialog` is a session that waits for its human. */
export const Prospect = z.enum(["attended", "at_dialog", "no_session", "held"])
export type Prospect = z.infer<typeof Prospect>
