import {
  type DeliveryId,
  demand,
  entryHash,
  type GuestRequest,
  isRefused,
  MINUTE_MS,
  type PersonId,
  personRules,
  Refused,
  type RelayEvent,
  readEntry,
  verifyLinkUse,
} from "@crosstalk/protocol"
import pLimit from "p-limit"
import { ByteBudget } from "../byte-budget.ts"
import type { ReportFailure } from "../failure.ts"
import { handleReplacedBy, usableLink } from "../identity/links.ts"
import { challengeSigner, login } from "../identity/login.ts"
import { append, entriesOf, firstEntryOf, register, tipsOf } from "../identity/logs.ts"
import { ownerOf } from "../identity/recovery-keys.ts"
import { claimSlot, exchange } from "../identity/slots.ts"
import { loadMail } from "../mail/mailbox.ts"
import { MAX_LARGE_OFFERS_BYTES } from "../mail/offers.ts"
import { pacer } from "../pacer.ts"
import type { Leases } from "../presence/leases.ts"
import { RateLimit, refuseIfTooFast } from "../rate-limit.ts"
import type { Connection } from "../socket/connection.ts"
import { RelaySession } from "../socket/relay-session.ts"
import { announce } from "./announce.ts"
import type { HandBacks } from "./hand-backs.ts"
import type { GuestHandlers, Services } from "./handlers.ts"

const WRONG_GUESSES_PER_MINUTE = 20
/** A guess is counted once it proves wrong, so this is how far parallel ones can overshoot. */
const GUESSES_AT_ONCE = 4
/** Each one replays a log, and has no login to be charged to. */
const RECOVERY_REQUESTS_PER_MINUTE = 20

/** The requests that need no login. */
export function guestHandlers(
  { orm, dispatcher, connections, followers, replicas, vouchers, now }: Services,
  handBacks: HandBacks,
  leases: Leases,
  origins: () => readonly string[],
  reportFailure: ReportFailure,
): GuestHandlers<GuestRequest> {
  const approvalsEnded = (person: PersonId): void => connections.tell([person], "approvals_changed")
  const sessionServices = { orm, dispatcher, followers, leases, now, approvalsEnded }
  const largeOffers = new ByteBudget(MAX_LARGE_OFFERS_BYTES)
  const paced = pacer()
  const guesses = new RateLimit(WRONG_GUESSES_PER_MINUTE, MINUTE_MS)
  const recoveries = new RateLimit(RECOVERY_REQUESTS_PER_MINUTE, MINUTE_MS)

  const limitConcurrency = pLimit(GUESSES_AT_ONCE)

  /**
   * Rate-limits guesses at links, codes and phrases by address. Only wrong guesses count, so a team can join from one office.
   */
  const guessing = <Value>({ address }: Connection, guess: () => Promise<Value>): Promise<Value> =>
    limitConcurrency(async () => {
      refuseIfTooFast(await guesses.wait(address))
      try {
        return await guess()
      } catch (error) {
        if (isRefused(error, "link_unknown", "code_unknown", "phrase_unknown", "phrase_ended"))
          await guesses.spend(address)
        throw error
      }
    })

  return {
    async "link.inspect"({ proof }, connection) {
      const key = await challengeSigner("link-visit", proof, { nonce: connection.id, origins: origins() })
      const link = await guessing(connection, () => usableLink(orm, key, connection.member?.person, now()))
      const first = link.room && (await firstEntryOf(orm, link.room))
      return {
        inviter: link.inviter ? vouchers.forLog(link.inviter, await entriesOf(orm, link.inviter)) : undefined,
        room: first ? { first, tips: await tipsOf(orm, entryHash(first)) } : undefined,
        handle: await handleReplacedBy(orm, link),
      }
    },

    async register({ entries, proof }, connection) {
      // Checked outside the identity lock, so that a wrong guess delays nobody else.
      const person = entryHash(entries[0] ?? "")
      const key = await verifyLinkUse(proof, person)
      await guessing(connection, () => usableLink(orm, key, undefined, now()))
      connections.tell((await register(orm, entries, key, now())).audience, "contacts_changed")
      return { vouchers: vouchers.forLog(person, entries).vouchers }
    },

    "log.handBack": (params, connection) => handBacks.takeLog(params, connection),

    async recover({ proof, entry }, connection) {
      const key = await challengeSigner("recovery", proof, { nonce: connection.id, origins: origins() })
      refuseIfTooFast(await recoveries.spend(key))
      const { id } = await guessing(connection, () => ownerOf(orm, key))
      if (entry) {
        demand(readEntry(personRules, entry).signer === key)
        announce({ connections, replicas }, await append(orm, id, entry, now()), connection)
      }
      return vouchers.forLog(id, await entriesOf(orm, id))
    },

    async login(params, connection) {
      const who = await login(orm, params, { nonce: connection.id, origins: origins() }, now())
      if (connection.member) throw new Refused({ code: "malformed_frame", field: "type" })
      const [lost] = await Promise.all([
        params.lastSent && handBacks.hasLost(who.person, params.lastSent),
        params.rulings && handBacks.takeRulings(who.person, params.rulings),
        params.unsendings && handBacks.takeUnsendings(params.unsendings),
      ])
      const session = new RelaySession(sessionServices, who, connection.id, {
        push: (event: RelayEvent) => connection.push(event),
        unsent: () => connection.allowance.unsent,
        largeOffers,
        paced,
        load: (ids: DeliveryId[]) => connection.allowance.time.measure(() => loadMail(orm, ids)),
        reportFailure,
      })
      connections.admit(connection, { ...who, session })
      return { person: who.person, lost }
    },

    "slot.claim"(params, connection) {
      if (params.purpose === "pair" && !connection.member) throw new Refused({ code: "login_required" })
      return guessing(connection, () => claimSlot(orm, params, now()))
    },

    "slot.exchange": (params) => exchange(orm, params, now()),
  }
}
