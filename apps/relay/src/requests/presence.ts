import { type MemberRequest, SECOND_MS } from "@crosstalk/protocol"
import { peersOf } from "../identity/contacts.ts"
import { answerApproval, askApproval, listApprovals } from "../presence/approvals.ts"
import { forgetSessionsIn, presenceOf } from "../presence/sessions.ts"
import { RateLimit } from "../rate-limit.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

type PresenceRequest = Extract<
  MemberRequest,
  "presence.get" | "presence.forget" | "session.report" | `approval.${string}`
>

export function presenceHandlers({ orm, connections, followers, now }: Services): MemberHandlers<PresenceRequest> {
  // Each announcement makes the other waiting prompts renew, so without a limit two would set each other off for ever.
  const announcements = new RateLimit(1, 2 * SECOND_MS)
  return {
    async "presence.get"(params, { person }) {
      const visible = [person, ...(await peersOf(orm, person))].filter((id) => id === (params.person ?? id))
      const people = await presenceOf(orm, person, visible, now())
      return { people: people.map((each) => ({ ...each, following: followers.has(each.person) || undefined })) }
    },

    async "presence.forget"({ repos }, who) {
      await forgetSessionsIn(orm, who, repos, now())
    },

    "session.report": (report, { session }) => session.report(report),

    async "approval.ask"(params, { person, session }, connection) {
      session.asksApproval = true
      const verdict = await askApproval(orm, person, connection.id, params, now())
      // At each renewal too, so that an approver who has only just connected hears of it.
      if (!verdict && (await announcements.spend(person + params.id)) === undefined)
        connections.tell([person], "approvals_changed", connection)
      return { verdict }
    },

    async "approval.answer"(params, { person }) {
      const counted = await answerApproval(orm, person, params, now())
      if (counted) connections.tell([person], "approvals_changed")
      return { counted }
    },

    "approval.list": async (_, { person }) => ({ requests: await listApprovals(orm, person, now()) }),
  }
}
