import { type Envelope, isRefused, type MemberRequest, MIB, Refused } from "@crosstalk/protocol"
import { countHistory, historyOf, progressOf } from "../mail/history.ts"
import { countMail, fetchMail, getMail, type Reader, receiptsOf } from "../mail/mailbox.ts"
import { lostAmong } from "../mail/resent.ts"
import type { SliceStore } from "../mail/slices.ts"
import type { StoredBytes } from "../mail/stored-bytes.ts"
import type { Submissions } from "../mail/submissions.ts"
import { unsend } from "../mail/unsend.ts"
import type { Member } from "../socket/connection.ts"
import { announceUnsending } from "./announce.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

type MailRequest = Extract<MemberRequest, "send" | "receipts" | `mail.${string}` | `item.${string}` | `slice.${string}`>

/** A refusal for too much unread mail counts that mail first. */
const RECOUNT_MS = 20

/**
 * A send shares its commit with others, so its time is estimated and not measured: storing the body once, and a row and
 * a push for each recipient.
 */
function timeToSend({ to, body }: Envelope): number {
  const mib = body.length / MIB
  return 20 * mib + to.length * (0.1 + 10 * mib)
}

/** With its frame and the upload of its slices, generously. */
function timeToHandBack(envelope: Envelope): number {
  const chunks = envelope.sliceChunks?.reduce((sum, count) => sum + count, 0) ?? 0
  return 1 + 2 * timeToSend(envelope) + 20 * chunks
}

export function mailHandlers(
  { orm, connections, dispatcher, followers, now }: Services,
  submissions: Submissions,
  slices: SliceStore,
  storage: StoredBytes,
  retentionMs: number,
): MemberHandlers<MailRequest> {
  const reader = ({ person, session }: Member): Reader => ({ person, session: session.id })
  return {
    async send(envelope, { person, device, bot }, { allowance }) {
      allowance.time.spend(timeToSend(envelope))
      const at = now()
      const receipt = await submissions.send({ person, device, bot }, envelope, at).catch((error: unknown) => {
        if (isRefused(error, "quota_full")) allowance.time.spend(RECOUNT_MS)
        throw error
      })
      // Only lost mail is stored anew with an earlier time. A repeat has no `lowered`.
      if (receipt.lowered !== undefined && receipt.storedAt < at.getTime())
        allowance.time.refund(timeToHandBack(envelope))
      followers.sent(person, envelope)
      connections.tellHere(
        envelope.to.map((to) => to.person).filter((recipient) => dispatcher.watches.anyBy(recipient)),
        "items_changed",
      )
      return receipt
    },

    async "mail.unsend"({ id }, { person: sender }) {
      await announceUnsending({ connections, dispatcher }, sender, await unsend(orm, { id, sender }, now()))
      const [receipt] = await receiptsOf(orm, sender, [id])
      if (!receipt) throw new Refused({ code: "unknown_message" })
      return receipt
    },

    async "slice.put"(chunk, { person }) {
      const full = await storage.reserve(person, chunk.data.length)
      if (full) throw full
      await slices.put(person, chunk, now())
    },

    async "mail.mark"(marks, { person, session }) {
      await submissions.mark(person, marks, session.offers)
      followers.marked(person, marks.deliveries)
    },

    "item.watch"({ id }, member) {
      member.session.watch(id)
      return progressOf(orm, reader(member), id, now(), (person) => followers.has(person))
    },

    "item.unwatch": ({ id }, { session }) => session.unwatch(id),
    "slice.get": (address, { person }) => slices.get(person, address),
    receipts: async ({ ids }, { person }) => ({ receipts: await receiptsOf(orm, person, ids) }),
    "mail.lost": async ({ ids }, { person }) => ({ ids: await lostAmong(orm, person, ids) }),
    "mail.history": (params, { person }) => historyOf(orm, person, params),
    "mail.tally": async (params, { person }) => ({
      count: await countHistory(orm, person, params),
      now: now().getTime(),
      retentionMs,
    }),
    "mail.fetch": (params, member) => fetchMail(orm, reader(member), params, now()),
    "mail.get": ({ id }, member) => getMail(orm, reader(member), id),
    "mail.count": ({ apart }, member) => countMail(orm, reader(member), now(), apart),
    "mail.received": ({ deliveries }, { session }) => session.offers.confirm(deliveries),
    "mail.pass": ({ deliveries }, { session }) => session.pass(deliveries),
  }
}
