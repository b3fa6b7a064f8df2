import {
  type DeliveryId,
  entryHash,
  type GuestRequest,
  isRefused,
  MINUTE_MS,
  Refused,
  type RelayEvent,
  verifyLinkUse,
} from "@crosstalk/protocol"
import pLimit from "p-limit"
import { Allowance, refuseIfTooFast } from "../attention/allowance.ts"
import type { ReportFailure } from "../failure.ts"
import { loadMail } from "../mail/mailbox.ts"
import { Attendance, type AttendanceServices } from "../presence/attendance.ts"
import type { Connection } from "../socket/connection.ts"
import type { GuestHandlers } from "../socket/handlers.ts"
import { handleReplacedBy, usableLink } from "./links.ts"
import { challengeSigner, login } from "./login.ts"
import { entriesOf, register } from "./logs.ts"
import { claimSlot, exchange } from "./slots.ts"

const WRONG_GUESSES_PER_MINUTE = 20
/** A guess is counted once it proves wrong, so this is how far parallel ones can overshoot. */
const GUESSES_AT_ONCE = 4

/** All that is possible before a login. */
export function guestHandlers(
  services: AttendanceServices,
  origins: () => readonly string[],
  reportFailure: ReportFailure,
): GuestHandlers<GuestRequest> {
  const { orm, switchboard, now } = services
  const guesses = new Allowance(WRONG_GUESSES_PER_MINUTE, MINUTE_MS)

  const inTurn = pLimit(GUESSES_AT_ONCE)

  /** Only a wrong guess counts, so a team can join from one office. */
  const guessing = <Value>({ address }: Connection, guess: () => Promise<Value>): Promise<Value> =>
    inTurn(async () => {
      refuseIfTooFast(await guesses.wait(address))
      try {
        return await guess()
      } catch (error) {
        if (isRefused(error, "link_unknown", "code_unknown")) await guesses.spend(address)
        throw error
      }
    })

  return {
    async "link.inspect"({ proof }, connection) {
      const key = await challengeSigner("link-visit", proof, { nonce: connection.id, origins: origins() })
      const link = await guessing(connection, () => usableLink(orm, key, connection.member?.person, now()))
      const [first, ...rest] = link.room ? await entriesOf(orm, link.room) : []
      return {
        inviter: link.inviter ? await entriesOf(orm, link.inviter) : undefined,
        room: first ? { first, head: entryHash(rest.at(-1) ?? first) } : undefined,
        handle: await handleReplacedBy(orm, link),
      }
    },

    async register({ entries, proof }, connection) {
      // Outside the identity lock, which a wrong guess must not cost anyone.
      const key = await verifyLinkUse(proof, entryHash(entries[0] ?? ""))
      await guessing(connection, () => usableLink(orm, key, undefined, now()))
      switchboard.tell((await register(orm, entries, key, now())).audience, "contacts_changed")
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

    "slot.claim"(params, connection) {
      if (params.purpose === "pair" && !connection.member) throw new Refused({ code: "login_required" })
      return guessing(connection, () => claimSlot(orm, params, now()))
    },

    "slot.exchange": (params) => exchange(orm, params, now()),
  }
}
