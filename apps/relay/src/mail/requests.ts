import type { MemberRequest } from "@crosstalk/protocol"
import { ITEM_KINDS } from "@crosstalk/protocol"
import type { StoredBytes } from "../operations/stored-bytes.ts"
import type { AttendanceServices } from "../presence/attendance.ts"
import type { Member } from "../socket/connection.ts"
import type { MemberHandlers } from "../socket/handlers.ts"
import { applyEarlyAnswers } from "./early-answers.ts"
import { countHistory, historyOf, progressOf } from "./history.ts"
import { countMail, fetchMail, getMail, type Reader, receiptsOf } from "./mailbox.ts"
import type { PostOffice } from "./post-office.ts"
import type { SliceStore } from "./slices.ts"

type MailRequest = Extract<MemberRequest, "send" | "receipts" | `mail.${string}` | `item.${string}` | `slice.${string}`>

export function mailHandlers(
  { orm, switchboard, dispatcher, now }: AttendanceServices,
  postOffice: PostOffice,
  slices: SliceStore,
  storage: StoredBytes,
  retentionMs: number,
): MemberHandlers<MailRequest> {
  const reader = ({ person, attendance }: Member): Reader => ({ person, session: attendance.session })
  return {
    async send(envelope, { person, device }) {
      const receipt = await postOffice.send({ person, device }, envelope, now())
      if (ITEM_KINDS.includes(envelope.kind)) await applyEarlyAnswers(orm, person, envelope.id, now())
      switchboard.tellHere(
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
      member.attendance.watch(id)
      return progressOf(orm, reader(member), id, now())
    },

    "item.unwatch": ({ id }, { attendance }) => attendance.unwatch(id),
    "slice.get": (address, { person }) => slices.get(person, address),
    receipts: async ({ id }, { person }) => ({ receipts: await receiptsOf(orm, person, id) }),
    "mail.history": (params, { person }) => historyOf(orm, person, params),
    "mail.tally": async (params, { person }) => ({
      count: await countHistory(orm, person, params),
      now: now().getTime(),
      retentionMs,
    }),
    "mail.fetch": (params, member) => fetchMail(orm, reader(member), params, now()),
    "mail.get": ({ id }, member) => getMail(orm, reader(member), id),
    "mail.count": (_, member) => countMail(orm, reader(member), now()),
    "mail.received": ({ deliveries }, { attendance }) => attendance.offers.confirm(deliveries),
    "mail.mark": (marks, { person, attendance }) => postOffice.mark(person, marks, attendance.offers),
    "mail.pass": ({ deliveries }, { attendance }) => attendance.pass(deliveries),
  }
}
