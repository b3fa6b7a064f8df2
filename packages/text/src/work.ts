import type { Asked, Decided, DecisionHit, Found, FoundDecisions, Unanswered } from "@crosstalk/client"
import { DECISIONS, harmless, plural, shortened } from "@crosstalk/client"
import { explain } from "./explain.ts"
import type { Fence } from "./fence.ts"
import { showSent } from "./results.ts"
import { ago } from "./time.ts"

const REASONS: Record<Unanswered, string> = {
  no_session: "they are offline, or the session that you named is closed",
  held: "their mail is being held for now",
  waits: "their session is working, so the question waits until that work ends or they next prompt it",
  at_dialog: "their session is waiting at a dialog, and nobody seems to be at the keyboard",
  asked: "a question or a reply waits for you, and may be holding them up; read it now",
  timeout: "the wait ran out",
  relay_away: "the relay is away",
  withdrawn: "it was withdrawn",
  returned: "they are no longer your peer, or were removed from the relay",
}

export function showUnanswered({ sent, why, passedOn, peer }: Exclude<Asked, { answer: unknown }>, now: Date): string {
  if (why === "withdrawn" || why === "returned") return `id=${sent.id} will get no answer: ${REASONS[why]}.`
  const head =
    sent.status === "queued" ? showSent(sent) : `No answer yet to id=${sent.id} from ${sent.to}: ${REASONS[why]}.`
  return [
    head,
    passedOn && `Their stand-in could not tell, and passed it on to ${sent.to}.`,
    peer?.localTime && `Their local time is ${peer.localTime}.`,
    peer?.lastSeen && `They were last seen ${ago(peer.lastSeen, now)}.`,
    "The question stays open, and its answer will come as mail. Do not ask again.",
  ]
    .filter(Boolean)
    .join(" ")
}

export function showDecided({ id, path, setUnionMerge, told }: Decided): string {
  return [
    `Recorded id=${id} in ${path}. It is not committed yet.`,
    setUnionMerge && "Added a line to .gitattributes, so that entries from two branches merge; commit that too.",
    told && showSent(told),
  ]
    .filter(Boolean)
    .join("\n")
}

/** `howToContinue` is given the cursor. */
export function showReach(
  { messages, lookedAt, backTo, next, offline, timedOut, unopened }: Found,
  howToContinue: (next: number) => string,
): string {
  const reach = `Found ${messages.length} in ${plural(lookedAt, "message")}${backTo ? `, back to ${backTo.toISOString().slice(0, 16).replace("T", " ")} UTC` : ""}.`
  const end =
    offline === "partial" ? "The copy is incomplete, so earlier mail may be missing too." : "There is nothing earlier."
  return [
    reach,
    unopened && `${unopened} of them could not be opened by this version on this device, and went unsearched.`,
    offline && "The relay is away, so this comes from the copy on this machine, which may be behind.",
    timedOut && "Time ran out before the rest was fetched from the relay.",
    next === undefined ? end : howToContinue(next),
  ]
    .filter(Boolean)
    .join(" ")
}

/** Anyone who can commit can write the file, attribution included, so only its ids stand outside the fence. */
export function showDecisionHit(hit: DecisionHit, fence: Fence, maxChars = Number.POSITIVE_INFINITY): string {
  const { line, id, by, at, text, rationale, supersedes, supersededBy } = hit
  const heading = [
    `${DECISIONS}:${line}`,
    id && `id=${id}`,
    supersedes && `supersedes=${supersedes}`,
    supersededBy && `(superseded by id=${supersededBy})`,
  ]
  const words = [
    by && `[${[at?.toISOString().slice(0, 10), by].filter(Boolean).join(", ")}]`,
    text,
    rationale && `Why: ${rationale}`,
  ]
  return `${heading.filter(Boolean).join(" ")}\n${fence.quote(shortened(harmless(words.filter(Boolean).join("\n")), maxChars))}`
}

/** Undefined if there is nothing to report about DECISIONS.md. */
export function showDecisionReach({ hits, total, problem }: FoundDecisions): string | undefined {
  if (problem) return `${DECISIONS} was not searched. ${explain(problem)}`
  if (total > hits.length)
    return `Found ${total} in ${DECISIONS}, and showed the last ${hits.length}. Add a word to narrow it.`
  return total > 0 ? `Found ${total} in ${DECISIONS}.` : undefined
}
