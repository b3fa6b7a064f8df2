import { type Speaker, type TurnState, untrusted } from "./state.ts"

const MAX_SPEAKERS_NAMED = 3

/** A tool call, as a host's adapter classifies it. */
export interface ToolCall {
  id: string
  /** Empty for the main agent. */
  subagent: string
  /** `ours_to_allow`: a read-only tool of crosstalk's. `acts`: any tool that is not known to be read-only. */
  effect: "ours_to_allow" | "reads" | "acts"
  /** Its result may hold other people's words. */
  showsMail?: boolean
  /** It gives consent in the user's name. */
  consents?: boolean
  /** It sends files or code to another person. */
  attaches?: boolean
  /** Files that it writes, and paths that its command names. */
  writes?: string[]
  names?: string[]
  /** A prompt that the call schedules for later. */
  schedules?: string
  /** The message that it answers or declines. */
  answers?: string
}

export interface Verdict {
  decision: "allow" | "ask"
  /** For the human. */
  reason: string
}

/** Undefined leaves the decision to the user's own permission settings. */
export function guard(turn: TurnState, call: ToolCall): Verdict | undefined {
  if (call.effect === "ours_to_allow") return { decision: "allow", reason: "It only reads from crosstalk." }
  if (call.effect === "reads") return undefined

  const speakers = call.subagent && turn.subagents[call.subagent] === false ? [] : turn.speakers
  const guarding = untrusted(speakers)
  const asker = turn.askers.find(({ ask }) => ask === call.answers)
  // A trusted asker is answered with no dialog, unless an untrusted person's words may have shaped the answer.
  if (asker?.trust && !call.attaches && guarding.every(({ trust }) => trust))
    return { decision: "allow", reason: `It answers ${asker.handle}, whom you trust, in words alone.` }

  const reasons = [
    call.consents && "This crosstalk command gives consent in your name.",
    call.attaches && turn.startedBy !== "human" && speakers.length > 0
      ? "This sends files or code, in a turn that you did not start."
      : undefined,
    asker && guarding.length > 0 && `This answers ${asker.handle}, who asked: ${asker.excerpt}`,
    guarding.length > 0 && whyGuarded(turn, guarding, asker),
  ].filter(Boolean)
  return reasons.length > 0 ? { decision: "ask", reason: reasons.join("\n") } : undefined
}

function whyGuarded({ startedBy }: TurnState, speakers: Speaker[], asker: Speaker | undefined): string {
  const names = speakers
    .slice(0, MAX_SPEAKERS_NAMED)
    .map(({ handle, excerpt }) => (excerpt && excerpt !== asker?.excerpt ? `${handle} (${excerpt})` : handle))
  const who = [...names, ...(speakers.length > names.length ? ["others"] : [])].join(", ")
  return startedBy === "peer"
    ? `A crosstalk message from ${who} started this turn, so this needs your yes.`
    : `Your agent has read a crosstalk message from ${who}. After this yes, it works on as usual.`
}
