import {
  type DeliveryId,
  entryHash,
  type GuestRequest,
  guestRequests,
  type MemberRequest,
  type Params,
  Refused,
  type RelayEvent,
  type RequestType,
  type Result,
  requests,
} from "@crosstalk/protocol"
import { storeRules } from "../attention/rules.ts"
import type { ReportFailure } from "../failure.ts"
import { peersOf, type ReadContacts, storeGrants } from "../identity/contacts.ts"
import { linksBy, usableLink } from "../identity/links.ts"
import { challengeSigner, login } from "../identity/login.ts"
import { append, entriesOf, register } from "../identity/logs.ts"
import { appendToRoom } from "../identity/rooms.ts"
import { claimSlot, exchange, openSlot } from "../identity/slots.ts"
import { historyOf, progressOf } from "../mail/history.ts"
import { countMail, fetchMail, getMail, loadMail, type Reader, receiptsOf } from "../mail/mailbox.ts"
import type { PostOffice } from "../mail/post-office.ts"
import type { SliceStore } from "../mail/slices.ts"
import { answerApproval, askApproval, listApprovals } from "../presence/approvals.ts"
import { Attendance, type AttendanceServices } from "../presence/attendance.ts"
import { presenceOf } from "../presence/sessions.ts"
import type { Answer, Connection, Member } from "./connection.ts"

interface Services extends AttendanceServices {
  postOffice: PostOffice
  slices: SliceStore
  readContacts: ReadContacts
  origins(): readonly string[]
  reportFailure: ReportFailure
}

/** A handler whose result is empty may return nothing. */
type Handlers<Type extends RequestType, Caller extends unknown[]> = {
  [Each in Type]: (
    params: Params<Each>,
    ...caller: Caller
  ) => Promise<Result<Each> extends Record<string, never> ? unknown : Result<Each>>
}

const CONTACTS_CHANGED: RelayEvent = { event: "contacts_changed" }

const APPROVALS_CHANGED: RelayEvent = { event: "approvals_changed" }

/** Parses each request once, checks that its caller may make it, and hands it to its feature. */
export function answerRequests(services: Services): Answer {
  const guest = guestHandlers(services)
  const member = memberHandlers(services)
  return async (connection, type, input) => {
    if (!Object.hasOwn(requests, type)) throw new Refused({ code: "malformed_frame", field: "type" })
    const forGuests = Object.hasOwn(guestRequests, type)
    if (!forGuests && !connection.member) throw new Refused({ code: "login_required" })
    const { data, error } = requests[type as RequestType].params.safeParse(input)
    if (error) {
      const field = ["params", ...(error.issues[0]?.path ?? [])].join(".")
      throw new Refused({ code: "malformed_frame", field: field.replace(/[^\w.]/g, "_").slice(0, 64) })
    }
    const params = data as never
    const result =
      connection.member && !forGuests
        ? await member[type as MemberRequest](params, connection.member, connection)
        : await guest[type as GuestRequest](params, connection)
    return result ?? {}
  }
}

function guestHandlers(services: Services): Handlers<GuestRequest, [Connection]> {
  const { orm, switchboard, origins, now, reportFailure } = services
  return {
    async "link.inspect"({ proof }, connection) {
      const key = await challengeSigner("link-visit", proof, { nonce: connection.id, origins: origins() })
      const { inviter, room } = await usableLink(orm, key, connection.member?.person, now())
      const [first, ...rest] = room ? await entriesOf(orm, room) : []
      return {
        inviter: inviter ? await entriesOf(orm, inviter) : undefined,
        room: first ? { first, head: entryHash(rest.at(-1) ?? first) } : undefined,
      }
    },

    "slot.claim"(params, connection) {
      if (params.purpose === "pair" && !connection.member) throw new Refused({ code: "login_required" })
      return claimSlot(orm, params, now())
    },

    "slot.exchange": (params) => exchange(orm, params, now()),

    async register({ entries, proof }) {
      const { audience } = await register(orm, entries, proof, now())
      switchboard.tell(audience, CONTACTS_CHANGED)
    },

    async login(params, connection) {
      const who = await login(orm, params, { nonce: connection.id, origins: origins() }, now())
      if (connection.member) throw new Refused({ code: "malformed_frame", field: "type" })
      const attendance = new Attendance(services, who, connection.id, {
        push: (event: RelayEvent) => connection.push(event),
        load: (ids: DeliveryId[]) => loadMail(orm, ids),
        reportFailure,
      })
      switchboard.admit(connection, { ...who, attendance })
      return { person: who.person }
    },
  }
}

function memberHandlers({
  orm,
  postOffice,
  switchboard,
  dispatcher,
  slices,
  readContacts,
  now,
}: Services): Handlers<MemberRequest, [Member, Connection]> {
  const reader = ({ person, attendance }: Member): Reader => ({ person, session: attendance.session })
  return {
    contacts: ({ have }, { person }) => readContacts(person, have, now()),
    links: (_, { person }) => linksBy(orm, person),
    "slot.open": ({ purpose }, { person }) => openSlot(orm, person, purpose, now()),

    async "log.append"({ entry }, { person }, connection) {
      const { audience, linkExpiresAt, removedDevice } = await append(orm, person, entry, now())
      switchboard.tell(audience, CONTACTS_CHANGED, connection)
      // After this reply, since a device may remove itself.
      if (removedDevice) setImmediate(() => switchboard.evict(person, removedDevice))
      return { linkExpiresAt: linkExpiresAt?.getTime() }
    },

    async "room.append"(params, member, connection) {
      switchboard.tell((await appendToRoom(orm, member, params, now())).audience, CONTACTS_CHANGED, connection)
    },

    async "attention.set"({ signed }, member, connection) {
      await storeRules(orm, member, signed)
      switchboard.tell([member.person], CONTACTS_CHANGED, connection)
      await dispatcher.sweep([member.person])
    },

    "presence.grant": async (params, { person }) =>
      switchboard.tell(await storeGrants(orm, person, params), CONTACTS_CHANGED),

    async "presence.get"(params, { person }) {
      const visible = [person, ...(await peersOf(orm, person))]
      return {
        people: await presenceOf(
          orm,
          person,
          visible.filter((id) => id === (params.person ?? id)),
          now(),
        ),
      }
    },

    "session.report": (report, { attendance }) => attendance.report(report),

    async send(envelope, { person, device }) {
      const receipt = await postOffice.send({ person, device }, envelope, now())
      const watching = envelope.to.map((to) => to.person).filter((recipient) => dispatcher.watches.anyBy(recipient))
      switchboard.tell(watching, { event: "items_changed" })
      return receipt
    },

    "item.watch"({ id }, member) {
      member.attendance.watch(id)
      return progressOf(orm, reader(member), id, now())
    },

    async "approval.ask"(params, { person, attendance }, connection) {
      attendance.asksApproval = true
      const verdict = await askApproval(orm, person, connection.id, params, now())
      // At each renewal too, so that an approver who has only just connected hears of it.
      if (!verdict) switchboard.tell([person], APPROVALS_CHANGED, connection)
      return { verdict }
    },

    async "approval.answer"(params, { person }) {
      const counted = await answerApproval(orm, person, params, now())
      switchboard.tell([person], APPROVALS_CHANGED)
      return { counted }
    },

    "approval.list": async (_, { person }) => ({ requests: await listApprovals(orm, person, now()) }),
    "item.unwatch": ({ id }, { attendance }) => attendance.unwatch(id),
    "slice.put": (chunk, { person }) => slices.put(person, chunk, now()),
    "slice.get": (address, { person }) => slices.get(person, address),
    "mail.history": (params, { person }) => historyOf(orm, person, params),
    receipts: async ({ id }, { person }) => ({ receipts: await receiptsOf(orm, person, id) }),
    "mail.fetch": (params, member) => fetchMail(orm, reader(member), params, now()),
    "mail.get": ({ id }, member) => getMail(orm, reader(member), id),
    "mail.count": (_, member) => countMail(orm, reader(member), now()),
    "mail.received": ({ deliveries }, { attendance }) => attendance.offers.confirm(deliveries),
    "mail.mark": (marks, { person }) => postOffice.mark(person, marks),
    "mail.pass": ({ deliveries }, { attendance }) => attendance.pass(deliveries),
  }
}
