/**
 * The exchange, as JSON frames on one WebSocket:
 *
 *   relay   hello      its protocol, id, epoch and a nonce
 *   client  login      the nonce and the URL that it dialled, signed by the device
 *                      (a newcomer sends `link.inspect` and `register` first)
 *   client  requests   each `{ ref, type, params }`, answered by `{ ref, result }` or `{ ref, refusal, final }`
 *   relay   events     each `{ event, … }`: offers of mail, and hints that something changed
 *
 * Unknown fields and unknown events are ignored. frame-codec.ts says how bodies and chunks travel.
 */

import * as z from "zod"
import { DeliveryId, Hash, RandomId } from "../base/ids.ts"
import { SealedDelivery } from "./message.ts"
import { relayUrlOf } from "./relay-url.ts"
import { Features, Release } from "./versions.ts"

export const SOCKET_PATH = "/socket"

/** Signed to log in or to look at a link. `origin` is the relay's URL, with any path: it keeps one relay from passing this on to another. */
export const Challenge = z.object({ nonce: RandomId, origin: z.string() })

export const RequestFrame = z.object({ ref: z.int(), type: z.string(), params: z.unknown() })

/** A refusal has no `ref` when the frame that caused it had none. */
export const ReplyFrame = z.object({
  ref: z.int().optional(),
  result: z.unknown().optional(),
  refusal: z.unknown().optional(),
  /** Whether the same request would be refused again. A client goes by this when it does not know the refusal. */
  final: z.boolean().optional(),
})

export const Hello = z.object({
  event: z.literal("hello"),
  protocol: z.int(),
  relay: RandomId,
  epoch: RandomId,
  nonce: RandomId,
  publicUrl: z.url({ protocol: /^https?$/ }).transform((url) => relayUrlOf(new URL(url))),
  heartbeatMs: z.int().positive(),
  /** How long the relay keeps mail. */
  retentionMs: z.int().positive().optional(),
  features: Features,
  release: Release,
  /** The hash of the installer that the relay serves. */
  installer: Hash.optional(),
})
export type Hello = z.infer<typeof Hello>

export const RelayEvent = z.discriminatedUnion("event", [
  Hello,
  /** `more` says that further mail came due at the same moment, so one notice can cover it all. */
  z.object({ event: z.literal("offer"), mail: z.array(SealedDelivery), more: z.boolean() }),
  /** Offered mail that has been read on another connection, or has moved to another session. */
  z.object({ event: z.literal("retract"), deliveries: z.array(DeliveryId) }),
  z.object({ event: z.literal("contacts_changed") }),
  z.object({ event: z.literal("approvals_changed") }),
  z.object({ event: z.literal("footprints_changed") }),
  /** These two are only for someone who follows. Mail of theirs was sent, received or marked. */
  z.object({ event: z.literal("mail_changed") }),
  z.object({ event: z.literal("presence_changed") }),
  /** Mail has arrived for someone who waits on an ask, so their `item.watch` may have a new result. */
  z.object({ event: z.literal("items_changed") }),
])
export type RelayEvent = z.infer<typeof RelayEvent>
