import type { MemberRequest } from "@crosstalk/protocol"
import { countHistory, historyOf, progressOf } from "../mail/history.ts"
import { countMail, fetchMail, getMail, type Reader, receiptsOf } from "../mail/mailbox.ts"
import { lostAmong } from "../mail/resent.ts"
import type { SliceStore } from "../mail/slices.ts"
import type { StoredBytes } from "../mail/stored-bytes.ts"
import type { Submissions } from "../mail/submissions.ts"
import type { Member } from "../socket/connection.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

type MailRequest = Extract<MemberRequest, "send" | "receipts" | `mail.${string}` | `item.${string}` | `slice.${string}`>

export function mailHandlers(
  { orm, connections, dispatcher, now }: Services,
  submissions: Submissions,
  slices: SliceStore,
  storage: StoredBytes,
  retentionMs: number,
): MemberHandlers<MailRequest> {
  const reader = ({ person, session }: Member): Reader => ({ person, session: session.id })
  return {
    async send(envelope, { person, device }) {
      const receipt = await submissions.send({ person, device }, envelope, now())
      connections.tellHere(
        envelope.to.map((to) => to.person).filter((recipient) => dispatcher.watches.anyBy(recipient)),
        "items_changed",
      )
      return receipt
    },

    async "slice.put"(chunk, { person }) {
      const full = await storage.reserve(person, Buffer.byteLength(chunk.data, "base64"))
      if (full) throw full
      await slices.put(person, chunk, now())
    },

    "item.watch"({ id }, member) {
      member.session.watch(id)
      return progressOf(orm, reader(member), id, now())
    },

    "item.unwatch": ({ id }, { session }) => session.unwatch(id),
    "slice.get": (address, { person }) => slices.get(person, address),
    receipts: async ({ id }, { person }) => ({ receipts: await receiptsOf(orm, person, id) }),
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
    "mail.mark": (marks, { person, session }) => submissions.mark(person, marks, session.offers),
    "mail.pass": ({ deliveries }, { session }) => session.pass(deliveries),
  }
}
