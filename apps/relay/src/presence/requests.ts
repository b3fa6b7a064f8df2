import type { MemberRequest } from "@crosstalk/protocol"
import { peersOf } from "../identity/contacts.ts"
import type { MemberHandlers } from "../socket/handlers.ts"
import { answerApproval, askApproval, listApprovals } from "./approvals.ts"
import type { AttendanceServices } from "./attendance.ts"
import { presenceOf } from "./sessions.ts"

type PresenceRequest = Extract<MemberRequest, "presence.get" | "session.report" | `approval.${string}`>

export function presenceHandlers({ orm, switchboard, now }: AttendanceServices): MemberHandlers<PresenceRequest> {
  return {
    async "presence.get"(params, { person }) {
      const visible = [person, ...(await peersOf(orm, person))].filter((id) => id === (params.person ?? id))
      return { people: await presenceOf(orm, person, visible, now()) }
    },

    "session.report": (report, { attendance }) => attendance.report(report),

    async "approval.ask"(params, { person, attendance }, connection) {
      attendance.asksApproval = true
      const verdict = await askApproval(orm, person, connection.id, params, now())
      // At each renewal too, so that an approver who has only just connected hears of it.
      if (!verdict) switchboard.tell([person], "approvals_changed", connection)
      return { verdict }
    },

    async "approval.answer"(params, { person }) {
      const counted = await answerApproval(orm, person, params, now())
      switchboard.tell([person], "approvals_changed")
      return { counted }
    },

    "approval.list": async (_, { person }) => ({ requests: await listApprovals(orm, person, now()) }),
  }
}
