/** Every request, with the shapes of its parameters and its result. */

import * as z from "zod"
import { builtOnFirstUse } from "../base/collections.ts"
import { BlindName, Compact, DeliveryId, Hash, PersonId, PublicKey, RandomId, Timestamp, Voucher } from "../base/ids.ts"
import {
  KIB,
  MAX_HANDED_BACK_ENTRIES,
  MAX_KEPT_RULINGS,
  MAX_KEPT_UNSENDINGS,
  MAX_LINK_DAYS,
  MAX_LOG_ENTRY_CHARS,
  MAX_PAGE_DELIVERIES,
  MAX_RECEIPTS,
  MAX_RECIPIENTS,
  MAX_SLICE_CHUNKS,
  MAX_SLICES,
  MAX_UNREAD_MESSAGES,
  SLICE_CHUNK_BYTES,
} from "../base/limits.ts"
import { Handle } from "../base/names.ts"
import {
  MAX_FOOTPRINTS_CACHED,
  MAX_FOOTPRINTS_LISTED,
  MAX_QUERIED_REPOSITORIES,
  RepositoryNames,
  SealedFootprint,
  StoredFootprint,
} from "./footprint.ts"
import { Item, Prospect } from "./items.ts"
import { Envelope, ReadManner, Receipt, Rejection, SealedDelivery } from "./message.ts"
import { Landing, Sealed, SealedPresence, SessionReport } from "./presence.ts"
import { Features } from "./versions.ts"

export const LogEntry = Compact.max(MAX_LOG_ENTRY_CHARS)

const Nothing = z.object({})
const Deliveries = z.array(DeliveryId).max(MAX_PAGE_DELIVERIES)
const MessageIds = z.object({ ids: z.array(RandomId).max(MAX_PAGE_DELIVERIES) })
const Page = z.object({ mail: z.array(SealedDelivery), more: z.boolean() })
const ChunkAddress = z.object({
  message: RandomId,
  slice: z.int().min(0).lt(MAX_SLICES),
  chunk: z.int().min(0).lt(MAX_SLICE_CHUNKS),
})
const ChunkData = z.instanceof(Buffer).refine(({ length }) => length <= SLICE_CHUNK_BYTES)
const Approval = Compact.max(32 * KIB)
const Version = z.string().regex(/^[\w.+-]{1,100}$/)

/** What an admin did to a person. It is in no log, so clients keep it in case the relay is restored from before it. */
export const Ruling = z.object({ ruling: z.enum(["removed", "promoted"]), person: PersonId, voucher: Voucher })
export type Ruling = z.infer<typeof Ruling>

/** That a sender took a message back. Its parties keep this, so that a restored relay deletes the message again. */
export const Unsending = z.object({ id: RandomId, sender: PersonId, voucher: Voucher })
export type Unsending = z.infer<typeof Unsending>
const Unsendings = z.array(Unsending).max(MAX_KEPT_UNSENDINGS).optional()

/** There is one voucher for each entry. */
const VouchedLog = z.object({ entries: z.array(LogEntry), vouchers: z.array(Voucher) })
export type VouchedLog = z.infer<typeof VouchedLog>

/** The entries of a log that the client lacks. A person's comes with what the relay holds of their presence grants. */
const LogTail = VouchedLog.extend({
  id: Hash,
  tips: z.array(Hash).min(1),
  /** Set if more entries follow than this reply had room for. */
  more: z.boolean().nullish(),
  /** Set if an admin has removed this person. The relay's word is enough to stop writing to someone. */
  barred: Voucher.nullish(),
  theirGrant: Sealed.nullish(),
  /** Sent in place of `theirGrant` when the client has that grant already. */
  grantHeld: z.boolean().nullish(),
  myGrantVersion: Version.nullish(),
})
export type LogTail = z.infer<typeof LogTail>

export const SlotPurpose = z.enum(["pair", "device"])
export type SlotPurpose = z.infer<typeof SlotPurpose>
const SlotNumber = z.int().min(1).max(999_999)

export const guestRequests = {
  "link.inspect": () => ({
    params: z.object({ proof: Sealed }),
    /** A room's first entry gives its name, and its tips let the holder sign their way in. */
    result: z.object({
      inviter: VouchedLog.optional(),
      room: z.object({ first: LogEntry, tips: z.array(Hash) }).optional(),
      /** Set if the link is for replacing the person who had this handle. */
      handle: Handle.optional(),
    }),
  }),
  register: () => ({
    params: z.object({ entries: z.array(LogEntry).min(1).max(2), proof: Sealed }),
    result: VouchedLog.pick({ vouchers: true }),
  }),
  /** `lastSent`, `rulings` and `unsendings` are what this device knows the relay to have stored. `lost`: it lacks that message. */
  login: () => ({
    params: z.object({
      protocol: z.int(),
      client: Version,
      proof: Sealed,
      features: Features,
      /** Whose device this is, if it knows. */
      person: PersonId.optional(),
      lastSent: z.object({ id: RandomId, voucher: Voucher.optional() }).optional(),
      rulings: z.array(Ruling).max(MAX_KEPT_RULINGS).optional(),
      unsendings: Unsendings,
    }),
    result: z.object({ person: PersonId, lost: z.boolean().optional() }),
  }),
  /** Hands back entries that the relay has lost. It needs no login, since one of them may have added this device. */
  "log.handBack": () => ({
    params: z.object({
      id: Hash,
      room: z.boolean(),
      entries: z.array(z.object({ entry: LogEntry, voucher: Voucher.optional() })).max(MAX_HANDED_BACK_ENTRIES),
    }),
    result: Nothing,
  }),
  /** Gives the log that lists the recovery key that signed `proof`, after appending any `entry` by that key. */
  recover: () => ({ params: z.object({ proof: Sealed, entry: LogEntry.optional() }), result: VouchedLog }),
  "slot.claim": () => ({
    params: z.object({ slot: SlotNumber, purpose: SlotPurpose }),
    result: z.object({ ticket: RandomId }),
  }),
  "slot.exchange": () => ({
    params: z.object({ slot: SlotNumber, ticket: RandomId, say: Sealed.optional() }),
    result: z.object({ heard: z.array(Sealed) }),
  }),
}

export const memberRequests = {
  contacts: () => ({
    params: z.object({
      have: z.record(
        Hash,
        z
          .int()
          .min(0)
          .max(2 ** 31 - 1),
      ),
      /** Of the presence grants that the client holds, by their owners. */
      grantTags: z.record(Hash, Sealed).optional(),
    }),
    result: z.object({
      people: z.array(LogTail),
      rooms: z.array(LogTail),
      attention: z.string().nullish(),
      /** The latest that concern this person, oldest first. */
      unsendings: Unsendings,
      epoch: RandomId,
      now: Timestamp,
    }),
  }),
  "log.append": () => ({
    params: z.object({ entry: LogEntry }),
    result: z.object({ voucher: Voucher, linkExpiresAt: Timestamp.optional() }),
  }),
  /** `bot` is the log of the bot that the entry adds. */
  "room.append": () => ({
    params: z.object({ room: Hash.optional(), entry: LogEntry, bot: LogEntry.optional() }),
    result: Nothing,
  }),
  "bot.introduce": () => ({
    params: z.object({
      bot: PersonId,
      grants: z.array(z.object({ about: PersonId, grant: Sealed })).max(MAX_RECIPIENTS),
    }),
    result: Nothing,
  }),
  "admin.people": () => ({
    params: Nothing,
    result: z.object({
      people: z.array(
        z.object({
          handle: Handle,
          admin: z.boolean(),
          removed: z.boolean(),
          inviter: Handle.nullable(),
          client: Version.nullable(),
          joinedAt: Timestamp,
          lastSeen: Timestamp,
        }),
      ),
    }),
  }),
  "admin.invite": () => ({
    params: z.object({ key: PublicKey, days: z.number().positive().max(MAX_LINK_DAYS), replace: Handle.optional() }),
    result: z.object({ expiresAt: Timestamp, removed: Ruling.optional() }),
  }),
  "admin.promote": () => ({ params: z.object({ handle: Handle }), result: Ruling }),
  "admin.remove": () => ({ params: z.object({ handle: Handle }), result: Ruling }),
  /** One snapshot a connection, in chunks. */
  "admin.backup": () => ({
    params: z.object({ offset: z.int().min(0) }),
    result: z.object({ data: z.instanceof(Buffer), done: z.boolean() }),
  }),
  links: () => ({
    params: Nothing,
    result: z.object({
      links: z.array(
        z.object({
          key: PublicKey,
          usesLeft: z.int(),
          usedBy: z.array(PersonId),
          revoked: z.boolean(),
          expiresAt: Timestamp,
        }),
      ),
    }),
  }),
  "slot.open": () => ({
    params: z.object({ purpose: SlotPurpose }),
    result: z.object({ slot: SlotNumber, ticket: RandomId }),
  }),
  "attention.set": () => ({ params: z.object({ signed: Compact.max(64 * KIB) }), result: Nothing }),
  "presence.grant": () => ({
    params: z.object({
      grants: z.array(z.object({ peer: PersonId, version: Version, grant: Sealed })).max(MAX_RECIPIENTS),
    }),
    result: Nothing,
  }),
  "presence.get": () => ({
    params: z.object({ person: PersonId.optional() }),
    result: z.object({ people: z.array(SealedPresence) }),
  }),
  /** Takes one's own sessions in a repository off show. */
  "presence.forget": () => ({ params: z.object({ repos: RepositoryNames }), result: Nothing }),
  "footprint.put": () => ({
    params: z.object({ checkout: BlindName, repos: RepositoryNames, sealed: SealedFootprint }),
    result: Nothing,
  }),
  "footprint.drop": () => ({ params: z.object({ checkout: BlindName }), result: Nothing }),
  /** One's own and one's peers'. `repos` names a repository as each of them does, and `have` lists versions. */
  "footprint.list": () => ({
    params: z.object({
      repos: z.array(BlindName).max(MAX_QUERIED_REPOSITORIES),
      have: z.array(RandomId).max(MAX_FOOTPRINTS_CACHED),
    }),
    result: z.object({ footprints: z.array(StoredFootprint).max(MAX_FOOTPRINTS_LISTED) }),
  }),
  /** The relay answers only after it has offered the mail that the new state makes due. */
  "session.report": () => ({ params: SessionReport, result: Nothing }),
  send: () => ({
    /** With its voucher, a message that the relay has lost is stored as it was, at its first time and at no cost. */
    params: Envelope.extend({ voucher: Voucher.optional() }),
    /** `lowered`: `blocking` landed as `question`. `landing` is null if no session can be told. A repeat has neither. */
    result: Receipt.extend({
      voucher: Voucher,
      lowered: z.boolean().optional(),
      landing: Landing.nullish().catch(undefined),
    }),
  }),
  /** Which of the messages that this person sent the relay does not have. */
  "mail.lost": () => ({ params: MessageIds, result: MessageIds }),
  /** Deletes a message for those who have not read it. The receipt says who they are. */
  "mail.unsend": () => ({ params: z.object({ id: RandomId }), result: Receipt }),
  /** Of these messages, or else of the most recent. */
  receipts: () => ({
    params: z.object({ ids: z.array(RandomId).max(MAX_RECEIPTS).optional() }),
    result: z.object({ receipts: z.array(Receipt) }),
  }),
  "mail.fetch": () => ({
    /** `only` lets a catch-up take asks and handoffs first, then whatever else is above `fyi`, then the rest. */
    params: z.object({
      all: z.boolean(),
      after: z.int().min(0),
      only: z.enum(["items", "pressing", "rest"]).optional(),
    }),
    result: Page,
  }),
  /** Mail sent and received, read or not, newest first. `open` keeps only the items that still wait on someone. */
  "mail.history": () => ({
    params: z.object({ before: z.int().min(0).optional(), after: z.int().min(0).optional(), open: z.boolean() }),
    result: Page,
  }),
  /** How many messages `mail.history` has between two positions that were stored at `since` or later. A copy checks itself by it. */
  "mail.tally": () => ({
    params: z.object({ after: z.int().min(0), before: z.int().min(0), since: z.int() }),
    result: z.object({ count: z.int(), now: z.int(), retentionMs: z.int().positive() }),
  }),
  /** While it is `on`, and is renewed, the person counts as online and gets `mail_changed` and `presence_changed`. */
  follow: () => ({ params: z.object({ on: z.boolean() }), result: Nothing }),
  /** The positions of the unread mail, or of the items in one state that wait on this person or for them. Oldest first. */
  pending: () => ({
    params: z.object({ state: z.enum(["unread", "open", "accepted"]), after: z.int().min(0) }),
    result: z.object({ positions: z.array(z.int()), more: z.boolean() }),
  }),
  /** Until `item.unwatch`, an answer to this ask is for this connection alone, skips holds and wakes nobody. */
  "item.watch": () => ({
    params: z.object({ id: RandomId }),
    result: z.object({
      item: Item.nullish(),
      answer: SealedDelivery.optional(),
      /** On a value from a later release, the asker goes on waiting. */
      prospect: Prospect.catch("attended"),
      /** An unread ask or reply waits for this very session, which may be what the other side is stuck on. */
      asked: z.boolean(),
      /** Their session is at work, and will not be told of the ask until that ends. */
      waits: z.boolean().optional(),
      /** Their stand-in could not answer. */
      passedOn: z.boolean().optional(),
    }),
  }),
  "item.unwatch": () => ({ params: z.object({ id: RandomId }), result: Nothing }),
  /** Posts or renews a permission prompt. It ends with this connection. */
  "approval.ask": () => ({
    params: z.object({ id: RandomId, request: Approval }),
    result: z.object({ verdict: Approval.nullish() }),
  }),
  "approval.list": () => ({ params: Nothing, result: z.object({ requests: z.array(Approval) }) }),
  "approval.answer": () => ({
    params: z.object({ id: RandomId, verdict: Compact.max(4 * KIB) }),
    result: z.object({ counted: z.boolean() }),
  }),
  "slice.put": () => ({ params: ChunkAddress.extend({ data: ChunkData }), result: Nothing }),
  "slice.get": () => ({ params: ChunkAddress, result: z.object({ data: ChunkData }) }),
  "mail.get": () => ({ params: z.object({ id: RandomId }), result: SealedDelivery }),
  /** Unread deliveries that are named in `apart` are counted as `apart`, and not as `here` or `elsewhere`. */
  "mail.count": () => ({
    params: z.object({ apart: z.array(DeliveryId).max(MAX_UNREAD_MESSAGES).optional() }),
    result: z.object({ here: z.int(), elsewhere: z.int(), apart: z.int().optional() }),
  }),
  /** Acknowledges an offer, so that the relay may offer more. Unlike a mark, it changes no receipt. */
  "mail.received": () => ({ params: z.object({ deliveries: Deliveries }), result: Nothing }),
  "mail.mark": () => ({
    params: ReadManner.extend({
      deliveries: Deliveries,
      status: z.enum(["noticed", "read", "refused"]),
      reason: Rejection.optional(),
    }),
    result: Nothing,
  }),
  /** This session has had every reminder of these deliveries, so the relay may route them to another. */
  "mail.pass": () => ({ params: z.object({ deliveries: Deliveries }), result: Nothing }),
}

/** A command makes a few of these requests, and building the schemas of all would be a tenth of its time. */
export const requests = builtOnFirstUse({ ...guestRequests, ...memberRequests })
export type GuestRequest = keyof typeof guestRequests
export type MemberRequest = keyof typeof memberRequests
export type RequestType = keyof typeof requests
export type Params<Type extends RequestType> = z.infer<(typeof requests)[Type]["params"]>
export type Result<Type extends RequestType> = z.infer<(typeof requests)[Type]["result"]>
