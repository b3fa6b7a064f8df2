/**
 * What a session is doing and on whose word, as a pure function of what has happened to it. Two rules rest on this:
 *
 * - No steering (guard.ts): once an untrusted person's words have reached the model, and no human has prompted since,
 *   nothing but reading happens without a yes.
 * - No stalling (`landing`): those words are kept out of work that runs by itself.
 */
import type { TrustLevel } from "@crosstalk/client"
import type { Activity, PersonId, RandomId, SessionState } from "@crosstalk/protocol"

/** The cap on lists of ids. Forgetting an old id costs at most an extra dialog. */
const IDS_KEPT = 200

/** Another person whose mail has started a turn or reached the model. */
export interface Speaker {
  person: PersonId
  handle: string
  trust?: TrustLevel
  /** How their first message began, quoted. Absent while the model has had only a notice. */
  excerpt?: string
}

/** A message that a notice announces or a read shows. With no speakers, it is in this person's own words. */
export interface Words {
  id: RandomId
  speakers: Speaker[]
  /** From another session of this person's. */
  ownSession?: boolean
  /** The ask that it answers. */
  answers?: RandomId
  /** Set if it is itself an ask. */
  asker?: Speaker
}

/** `notice` is one of ours, coming back. `other` is whatever is not known to be a human's. */
export type Prompter = "human" | "notice" | "own_session" | "other"

export interface TurnState {
  state: SessionState
  /** Whether the host reports its turns. If not, any call may be a human's. */
  hooked: boolean
  asksFirst: boolean
  hasRole: boolean
  /** Background tasks and subagents, as of the last turn's end. */
  background: boolean
  /** How each scheduled prompt begins. A host presents one just as it does a human's. */
  scheduled: string[]
  /** It has sent or had own-session mail since a human last prompted. */
  collaborating: boolean
  /**
   * A mid-turn notice announced mail that does not turn the guard on, so the next read is not at the human's request.
   */
  nudged: boolean
  /** `peer` is an untrusted person. `work` is the session's own work, or mail that guards nothing. */
  startedBy: "human" | "work" | "peer"
  /** The peer's turn broke into the session's own work, which goes on afterwards. */
  interrupted: boolean
  /** The ids of the last few prompts. */
  prompts: string[]
  promptedAt?: number
  /** Whose mail has come in since a human last prompted, or approved going on. */
  speakers: Speaker[]
  /** The calls that were put to the human since the last untrusted words came. A yes to one covers those words. */
  questioned: string[]
  /** Each running subagent, and whether it may have seen those words. */
  subagents: Record<string, boolean>
  /**
   * Messages that do not turn the guard on, since the human was there when they were announced or has prompted since.
   */
  cleared: RandomId[]
  /** Messages of other people's that were announced, and shown, since a human last prompted. */
  announced: RandomId[]
  shown: RandomId[]
  ownAsks: RandomId[]
  /** Other people's asks that the model has read. */
  askers: (Speaker & { ask: RandomId })[]
  /** Where the session works, once its host has said. */
  folder?: string
  /** Where it began, which decides its account. */
  start?: string
  /** It has worked for two accounts, so its turns may hold what one team must not learn of the other. */
  crossed?: boolean
  /** The checkout of each of its last few edits. The first edit after a move voids the earlier ones. */
  edits: string[]
  justMoved: boolean
}

export type TurnEvent =
  | { type: "changed"; to: Partial<TurnState> }
  | { type: "prompted"; by: Prompter; id?: string; at: number }
  | { type: "ended"; background: boolean; scheduled: string[] }
  | { type: "announced"; mail: Words[]; as: "with_prompt" | "wake" | "mid_turn" }
  | { type: "shown"; mail: Words[] }
  | { type: "sent"; ask?: RandomId; toOwnSession: boolean }
  | { type: "trusted"; levels: Record<PersonId, TrustLevel> }
  /** `informed`: it is about to read mail itself. */
  | { type: "subagent_seen"; id: string; informed: boolean }
  | { type: "subagent_ended"; id: string }
  | { type: "questioned"; call: string }
  /** `briefs`: the call passes words to subagents that are running. */
  | { type: "ran"; call: string; briefs: boolean }

export const FRESH: TurnState = {
  state: "idle",
  hooked: false,
  asksFirst: true,
  hasRole: false,
  background: false,
  scheduled: [],
  collaborating: false,
  nudged: false,
  startedBy: "human",
  interrupted: false,
  prompts: [],
  speakers: [],
  questioned: [],
  subagents: {},
  cleared: [],
  announced: [],
  shown: [],
  ownAsks: [],
  askers: [],
  edits: [],
  justMoved: false,
}

export function activityOf({ state, asksFirst, hasRole, background, scheduled, collaborating }: TurnState): Activity {
  return { state, asksFirst, ownWork: hasRole || background || scheduled.length > 0 || collaborating }
}

export function untrusted(speakers: Speaker[]): Speaker[] {
  return speakers.filter(({ trust }) => trust !== "act")
}

export function isGuarded({ speakers }: TurnState): boolean {
  return untrusted(speakers).length > 0
}

/**
 * The people on whose word a send is made. In the session's own work, a running call has been approved, though the host
 * reports that only when the call ends.
 */
export function triggeredBy({ speakers, startedBy, questioned }: TurnState): PersonId[] {
  const approved = startedBy !== "peer" && questioned.length > 0
  return speakers.filter(({ trust }) => !approved || trust === "act").map(({ person }) => person)
}

/** The people whose words the message would bring into the turn. The answer to its own ask brings none. */
function speakersOf(turn: TurnState, { speakers, answers }: Words): Speaker[] {
  return answers && turn.ownAsks.includes(answers) ? [] : speakers
}

export function guards(turn: TurnState, words: Words): boolean {
  return untrusted(speakersOf(turn, words)).length > 0
}

export function step(turn: TurnState, event: TurnEvent): TurnState {
  return { ...turn, ...changesBy(turn, event) }
}

function changesBy(turn: TurnState, event: TurnEvent): Partial<TurnState> | undefined {
  switch (event.type) {
    case "changed":
      return event.to
    case "prompted":
      // The server and a command hook may both record one prompt, and a stalled server does so late.
      return event.id && turn.prompts.includes(event.id)
        ? undefined
        : { ...prompted(turn, event), prompts: event.id ? latest([...turn.prompts, event.id]) : turn.prompts }
    case "ended":
      return {
        state: "idle",
        background: event.background,
        scheduled: event.scheduled,
        startedBy: turn.startedBy === "peer" ? "peer" : "work",
        subagents: event.background ? turn.subagents : {},
      }
    case "announced":
      return { ...announced(turn, event.mail, event.as), collaborating: collaborates(turn, event.mail) }
    case "shown":
      return { ...shown(turn, event.mail), collaborating: collaborates(turn, event.mail) }
    case "sent":
      return {
        collaborating: turn.collaborating || event.toOwnSession,
        ownAsks: event.ask ? latest([...turn.ownAsks, event.ask]) : turn.ownAsks,
      }
    case "trusted": {
      const retrusted = <Who extends Speaker>(who: Who): Who => ({ ...who, trust: event.levels[who.person] })
      return { speakers: turn.speakers.map(retrusted), askers: turn.askers.map(retrusted) }
    }
    case "subagent_seen":
      return event.informed || !Object.hasOwn(turn.subagents, event.id)
        ? { subagents: { ...turn.subagents, [event.id]: event.informed || isGuarded(turn) } }
        : undefined
    case "subagent_ended":
      return { subagents: Object.fromEntries(Object.entries(turn.subagents).filter(([id]) => id !== event.id)) }
    case "questioned":
      return { questioned: latest([...turn.questioned, event.call]) }
    case "ran":
      if (!turn.questioned.includes(event.call)) return undefined
      if (turn.startedBy === "peer") return event.briefs ? { subagents: allSubagents(turn, true) } : undefined
      return { ...lifted(turn), speakers: turn.speakers.filter(({ trust }) => trust === "act") }
  }
}

function prompted(turn: TurnState, { by, at }: TurnEvent & { type: "prompted" }): Partial<TurnState> {
  if (by === "human") {
    return {
      ...lifted(turn),
      ...{ state: "busy", startedBy: "human", interrupted: false, collaborating: false, nudged: false },
      ...{ promptedAt: at, announced: [], cleared: latest([...turn.cleared, ...turn.shown]) },
    }
  }
  // The wake that a notice made has been recorded already, unless a server died in between.
  if (by === "notice") return { state: "busy", startedBy: turn.startedBy === "human" ? "peer" : turn.startedBy }
  const stillPeers = turn.startedBy === "peer" && (!turn.interrupted || turn.state !== "idle")
  return {
    ...(stillPeers ? {} : resumed(turn)),
    state: "busy",
    collaborating: turn.collaborating || by === "own_session",
  }
}

function announced(turn: TurnState, mail: Words[], as: "with_prompt" | "wake" | "mid_turn"): Partial<TurnState> {
  const ids = mail.filter(({ speakers }) => speakers.length > 0).map(({ id }) => id)
  if (as === "with_prompt") return { cleared: union(turn.cleared, ids), announced: union(turn.announced, ids) }
  if (as === "mid_turn")
    return { announced: union(turn.announced, ids), nudged: turn.nudged || mail.some((words) => !guards(turn, words)) }
  const speakers = mail.flatMap((words) => speakersOf(turn, words)).map(({ excerpt, ...unread }) => unread)
  const started: Pick<TurnState, "speakers"> & Partial<TurnState> =
    untrusted(speakers).length > 0
      ? { startedBy: "peer", interrupted: activityOf(turn).ownWork, speakers: turn.speakers }
      : resumed(turn)
  return { ...started, announced: union(turn.announced, ids), speakers: joined(started.speakers, speakers) }
}

function shown(turn: TurnState, mail: Words[]): Partial<TurnState> {
  const cleared = new Set(turn.cleared)
  const fresh = mail.filter((words) => !cleared.has(words.id) && speakersOf(turn, words).length > 0)
  const speakers = fresh.flatMap(({ speakers }) => (turn.startedBy === "human" ? untrusted(speakers) : speakers))
  const asks = mail.flatMap(({ id, asker }) =>
    asker && !turn.askers.some(({ ask }) => ask === id) ? { ...asker, ask: id } : [],
  )
  return {
    speakers: joined(turn.speakers, speakers),
    questioned: untrusted(speakers).length > 0 ? [] : turn.questioned,
    shown: latest(
      union(
        turn.shown,
        fresh.map(({ id }) => id),
      ),
    ),
    askers: latest([...turn.askers, ...asks]),
  }
}

/** Resumes the session's own work. Drops the speakers of whom the model has seen only a notice, and no text. */
function resumed({ speakers }: TurnState): Pick<TurnState, "startedBy" | "speakers" | "questioned"> {
  return { startedBy: "work", questioned: [], speakers: speakers.filter(({ excerpt }) => excerpt !== undefined) }
}

function lifted(turn: TurnState): Partial<TurnState> {
  return {
    speakers: [],
    questioned: [],
    subagents: allSubagents(turn, false),
    cleared: union(turn.cleared, turn.shown),
    shown: [],
  }
}

function collaborates(turn: TurnState, mail: Words[]): boolean {
  return turn.collaborating || mail.some(({ ownSession }) => ownSession)
}

function allSubagents({ subagents }: TurnState, informed: boolean): TurnState["subagents"] {
  return Object.fromEntries(Object.keys(subagents).map((id) => [id, informed]))
}

/** Merges speakers into one entry a person, keeping their earliest excerpt. */
function joined(earlier: Speaker[], later: Speaker[]): Speaker[] {
  const byPerson = new Map<PersonId, Speaker>()
  for (const speaker of [...earlier, ...later])
    byPerson.set(speaker.person, { ...speaker, excerpt: byPerson.get(speaker.person)?.excerpt ?? speaker.excerpt })
  return [...byPerson.values()]
}

function union(earlier: RandomId[], later: RandomId[]): RandomId[] {
  return later.length === 0 ? earlier : [...new Set([...earlier, ...later])]
}

function latest<Item>(items: Item[]): Item[] {
  return items.slice(-IDS_KEPT)
}
