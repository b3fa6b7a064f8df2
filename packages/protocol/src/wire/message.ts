import * as z from "zod"
import { BlindName, DeliveryId, Hash, PersonId, PublicKey, RandomId, Timestamp } from "../base/ids.ts"
import {
  MAX_LABEL_CHARS,
  MAX_RECIPIENTS,
  MAX_SLICE_BYTES,
  MAX_SLICE_CHUNKS,
  MAX_SLICE_FILES,
  MAX_SLICES,
  MAX_TEXT_BYTES,
  MAX_TIPS,
} from "../base/limits.ts"
import { Handle, SessionName } from "../base/names.ts"
import { Item } from "./items.ts"
import { orUnknown, Release, Word } from "./versions.ts"
import { INTENTS, Intent, Kind, Outcome, Topic } from "./vocabulary.ts"

export const ENVELOPE_FORMAT = 2

/** A delivery moves from `stored` to `noticed` to `read`, never back, or ends `expired`, `refused` or `unsent`. */
export const DeliveryStatus = z.enum(["stored", "noticed", "read", "expired", "refused", "unsent"])
export type DeliveryStatus = z.infer<typeof DeliveryStatus>

/** Why a recipient's client would not show an envelope. */
export const Rejection = z.enum(["unreadable", "forged", "readdressed", "not_a_peer"])
export type Rejection = z.infer<typeof Rejection>

export const DeliveryRefusal = z.enum([...Rejection.options, "quota_full", "recipient_gone"])
export type DeliveryRefusal = z.infer<typeof DeliveryRefusal>

/** Where among the recipient's sessions a message belongs. With no `anchor`, the names are only hints. */
export const Route = z.object({
  anchor: z.enum(["name", "reply"]).optional(),
  session: BlindName.optional(),
  repo: BlindName.optional(),
  branch: BlindName.optional(),
  /** For mail to one's own sessions: the one that sent it, and so never gets it. */
  sentBy: RandomId.optional(),
})
export type Route = z.infer<typeof Route>

const Recipient = z.object({ person: PersonId, mailKey: PublicKey, route: Route })
export type Recipient = z.infer<typeof Recipient>

/** Every member of a room receives the whole list, so a post is signed with only the route of a reply to one of them. */
const SignedRecipient = z.object({ person: PersonId, route: Route.optional() })

/** What the relay sees of a message. These fields are signed inside too, but for some of `to`, so it cannot change them. */
export const Header = z.object({
  v: z.int().min(1).max(ENVELOPE_FORMAT),
  id: RandomId,
  kind: Kind,
  intent: Intent,
  outcome: Outcome.optional(),
  replyTo: RandomId.optional(),
  /** The tips of the room's log, as the sender knew it. There are `merges` only while a fork is open. */
  room: z
    .object({
      id: Hash,
      head: Hash,
      merges: z
        .array(Hash)
        .max(MAX_TIPS - 1)
        .optional(),
    })
    .optional(),
  /** How many chunks each slice has. The relay takes the envelope only once it holds them all. */
  sliceChunks: z.array(z.int().min(1).max(MAX_SLICE_CHUNKS)).max(MAX_SLICES).optional(),
  to: z.array(Recipient).min(1).max(MAX_RECIPIENTS),
})
export type Header = z.infer<typeof Header>

const Label = z.string().max(MAX_LABEL_CHARS)

/** Where a message was written, so that a reply can find its way back. */
const Origin = z.object({
  session: SessionName.optional(),
  repo: Label.optional(),
  branch: Label.optional(),
  role: SessionName.optional(),
  project: SessionName.optional(),
})
export type Origin = z.infer<typeof Origin>

const Text = z.string().max(MAX_TEXT_BYTES)
const Commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/)

/** A key of 256 bits, for a message or a slice. */
export const Secret = z.base64url().length(43)

/** A slice's description and key. `commits` is a git bundle. */
export const Slice = z.object({
  kind: z.enum(["diff", "file", "turns", "text", "commits"]),
  label: Label,
  /** A diffstat, or a count of lines. */
  summary: Label,
  /** The commit that a diff applies to. */
  base: Commit.optional(),
  /** The first of the project's paths that it touches, for search. */
  files: z.array(Label).max(MAX_SLICE_FILES).optional(),
  bytes: z.int().min(0).max(MAX_SLICE_BYTES),
  key: Secret,
  /** Of the ciphertext, so that one recipient, who has the key, cannot swap it for the others. */
  hash: Hash,
})
export type Slice = z.infer<typeof Slice>

/** The goal is the message's text. No `base` means that the remote has none of the history. Returned work uses it too. */
export const Handoff = z.object({
  done: Text.optional(),
  left: Text.optional(),
  files: z.array(Text).optional(),
  base: Commit.optional(),
  head: Commit.optional(),
  /** Which slice holds all that differs from the base. */
  diff: z.int().min(0).optional(),
  /** The branch of the remote that the sender's branch tracks. */
  upstream: Label.optional(),
  /** The names of the sender's `origin` and `upstream`, by which a fork knows the project. */
  repos: z.array(Label).optional(),
})
export type Handoff = z.infer<typeof Handoff>

/** What only the parties see. */
export const Content = z.object({
  text: Text,
  origin: Origin,
  toSession: SessionName.optional(),
  /** For several recipients, who may not know each other: the handle of each, in the order of `to`. */
  toHandles: z.array(Handle).max(MAX_RECIPIENTS).optional(),
  thread: Label.optional(),
  /** Only a label, so one from a later release is left out. */
  topic: Topic.optional().catch(undefined),
  fromAgent: Label.optional(),
  /** Written by the sender's stand-in, with no human or working session involved. */
  standIn: z.boolean().optional(),
  /** A reply whose intent is `question` only so that it lands as its question did. It asks nothing. */
  isAnswer: z.boolean().optional(),
  /** On an accept: the work was built in a worktree, on the machine that signed this. */
  built: z.boolean().optional(),
  /** In mail to one's own sessions: the people whose messages started the turn that sent it. */
  movedBy: z.array(PersonId).optional(),
  slices: z.array(Slice).max(MAX_SLICES).optional(),
  handoff: Handoff.optional(),
  decision: z.object({ rationale: Text.optional(), supersedes: RandomId.optional() }).optional(),
})
export type Content = z.infer<typeof Content>

/** The signed fields that a message of any format has: enough to check who wrote it. `head` is of the sender's log. */
export const MessageFrame = z.looseObject({ id: RandomId, sender: PersonId, head: Hash, release: Release })
export type MessageFrame = z.infer<typeof MessageFrame>

/** The payload that the sending device signs. */
export const Message = Header.extend({
  ...MessageFrame.shape,
  to: z.array(SignedRecipient).min(1).max(MAX_RECIPIENTS),
  at: Timestamp,
  content: Content,
})
export type Message = z.infer<typeof Message>

/** A body that a later release has sealed in another way says so in the clear. */
export const NewerBody = z.object({ v: z.int().gt(ENVELOPE_FORMAT), release: Release })

/** `body` is the signed message, sealed. The relay carries any format and any kind. */
export const Envelope = Header.extend({ v: z.int().min(1), kind: Word, body: z.string().regex(/^[ -~]+$/) })
export type Envelope = z.infer<typeof Envelope>

/** One delivery as the relay hands it over. Nothing in it is believed until the body has been opened. */
export const SealedDelivery = z.object({
  delivery: DeliveryId,
  position: z.int(),
  sender: PersonId,
  kind: z.string(),
  /** The signed intent, or a lower one. */
  intent: Intent.catch("fyi"),
  outcome: z.string().nullish(),
  replyTo: RandomId.nullish(),
  room: Hash.nullish(),
  storedAt: Timestamp,
  item: Item.nullish(),
  body: z.string(),
})
export type SealedDelivery = z.infer<typeof SealedDelivery>

/** Ways of reading that the sender should not take for a person's full attention. */
export const ReadManner = z.object({ unattended: z.boolean().optional(), skimmed: z.boolean().optional() })
export type ReadManner = z.infer<typeof ReadManner>

export const Receipt = z.object({
  id: RandomId,
  kind: Word,
  storedAt: Timestamp,
  item: Item.nullish(),
  recipients: z.array(
    ReadManner.extend({
      person: PersonId,
      status: orUnknown(DeliveryStatus),
      reason: orUnknown(DeliveryRefusal).nullish(),
    }),
  ),
})
export type Receipt = z.infer<typeof Receipt>

export function roomTipsOf({ room }: Pick<Header, "room">): Hash[] {
  return room ? [room.head, ...(room.merges ?? [])] : []
}

/** Each other person may be named once, or one send could fill their inbox. The sender may be, once for each session. */
export function namesEachOnce({ to }: Pick<Message, "to">, sender: PersonId): boolean {
  return (
    new Set(to.map(({ person, route }) => (person === sender ? `${person} ${route?.session}` : person))).size ===
    to.length
  )
}

/** Whether the relay's clear fields are the signed ones. It may lower an intent, and change nothing else. */
export function matchesSigned(mail: SealedDelivery, message: Message): boolean {
  return (
    mail.delivery.startsWith(`${message.id}.`) &&
    namesEachOnce(message, message.sender) &&
    mail.sender === message.sender &&
    mail.kind === message.kind &&
    INTENTS.indexOf(mail.intent) <= INTENTS.indexOf(message.intent) &&
    (mail.outcome ?? undefined) === message.outcome &&
    (mail.replyTo ?? undefined) === message.replyTo &&
    (mail.room ?? undefined) === message.room?.id
  )
}
