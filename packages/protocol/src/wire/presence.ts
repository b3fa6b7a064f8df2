import * as z from "zod"
import { BlindName, Compact, Hash, PersonId, RandomId, Timestamp } from "../base/ids.ts"
import { KIB, MAX_EMAILS, MAX_LABEL_CHARS, MAX_RECIPIENTS } from "../base/limits.ts"
import { SessionName } from "../base/names.ts"
import { orUnknown } from "./versions.ts"

/** A session is `waiting` while a dialog waits for its human. */
export const SessionState = z.enum(["idle", "busy", "waiting"])
export type SessionState = z.infer<typeof SessionState>

/** All about a session that decides when mail lands in it. */
export interface Activity {
  state: SessionState
  /** It has work that goes on between turns: in the background, on a schedule, or with its person's other sessions. */
  ownWork: boolean
  /** Its permission mode asks a human before acting, so one is likely to be near. */
  asksFirst: boolean
}

/** When a session is told of a message. `when_idle` waits for its work to end, or for its human's next prompt. */
export const Landing = z.enum(["now", "next_boundary", "when_idle", "held"])
export type Landing = z.infer<typeof Landing>

export const MAX_REPORTED_IDS = 2 * MAX_RECIPIENTS

/** What the relay needs, beside a session's state, to prefer it for mail and to tell a sender when theirs will land. */
export const Intake = z.object({
  ownWork: z.boolean(),
  asksFirst: z.boolean(),
  /** Trusted senders, whose mail does not turn on the guard. */
  unguarded: z.array(PersonId).max(MAX_REPORTED_IDS),
  /** Senders whose asks a stand-in takes, and the asks that it has passed on. */
  standInFor: z.array(PersonId).max(MAX_REPORTED_IDS),
  passedOn: z.array(RandomId).max(MAX_REPORTED_IDS),
})
export type Intake = z.infer<typeof Intake>

export const Sealed = Compact.max(8 * KIB)

/** A grant ends in its authentication tag, which tells it from any other. */
export const GRANT_TAG_CHARS = 22

export const EVERYONE = "everyone"

/** What a session tells the relay: enough to route by, with no name in the clear. */
export const SessionReport = z.object({
  id: RandomId,
  state: SessionState,
  wakeable: z.boolean(),
  headless: z.boolean(),
  hidden: z.boolean(),
  /** Senders whose notice budget is spent, so that they can be told that their mail is held. */
  overBudget: z.array(PersonId.or(z.literal(EVERYONE))).max(MAX_RECIPIENTS),
  intake: Intake.optional(),
  /** An age and not a time, so that machines whose clocks disagree can be compared. */
  promptedMsAgo: Timestamp.optional(),
  name: BlindName,
  repo: BlindName.optional(),
  branch: BlindName.optional(),
  card: Sealed,
})
export type SessionReport = z.infer<typeof SessionReport>

const Label = z.string().max(MAX_LABEL_CHARS)
const Secret = z.string().regex(/^[\w-]{43}$/)

/** What peers see of a session. Signed by its device and sealed under the person's presence key. */
export const SessionCard = z.object({
  v: z.literal(1),
  head: Hash,
  session: RandomId,
  name: SessionName,
  role: SessionName.optional(),
  project: SessionName.optional(),
  host: Label.optional(),
  repo: Label.optional(),
  branch: Label.optional(),
  timeZone: Label,
})
export type SessionCard = z.infer<typeof SessionCard>

/** Gives one peer the keys to a person's cards and the salt of their blind names. Signed, and sealed to that peer's mail key. */
export const PresenceGrant = z.object({
  v: z.literal(1),
  head: Hash,
  salt: Secret,
  /** Presence keys by generation. Old keys are kept because a closed session cannot seal its card under a new one. */
  keys: z.record(z.string(), Secret),
  /** The addresses that this person commits under, hashed with `salt`. */
  emails: z.array(BlindName).max(MAX_EMAILS).optional(),
  /** Set if a bot's maker signed this in that person's place. */
  about: PersonId.optional(),
  timeZone: Label,
})
export type PresenceGrant = z.infer<typeof PresenceGrant>

export const SealedPresence = z.object({
  person: PersonId,
  lastSeen: Timestamp,
  /** They have their inbox page open. */
  following: z.boolean().optional(),
  sessions: z.array(
    SessionReport.pick({ id: true, wakeable: true, headless: true, card: true }).extend({
      state: orUnknown(SessionState),
      live: z.boolean(),
      /** Of this person's sessions, a human prompted this one last. Peers are not told when. */
      promptedLast: z.boolean(),
    }),
  ),
})
export type SealedPresence = z.infer<typeof SealedPresence>
