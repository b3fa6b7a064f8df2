import { isRefused, MINUTE_MS, type PersonId, personRules, readEntry } from "@crosstalk/protocol"
import { storeRules } from "../attention/rules.ts"
import type { Database } from "../database/database.ts"
import { introduce } from "../identity/bots.ts"
import { contactReader, storeGrants } from "../identity/contacts.ts"
import { linksBy } from "../identity/links.ts"
import type { Identity } from "../identity/login.ts"
import { type Appended, append, lengthOf } from "../identity/logs.ts"
import { appendToRoom } from "../identity/rooms.ts"
import { openSlot } from "../identity/slots.ts"
import { dropHiddenFootprints } from "../presence/footprints.ts"
import { RateLimit, refuseIfTooFast } from "../rate-limit.ts"
import { announce } from "./announce.ts"
import { announceFootprints } from "./footprints.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

/** Each change replays its log under the shared identity lock, so a change to a long log counts as several. */
const CHANGES_PER_MINUTE = 1200
const ENTRIES_PER_EXTRA_CHANGE = 100
const BAD_REMOVALS_PER_MINUTE = 5

type IdentityRequest =
  | "contacts"
  | "links"
  | "slot.open"
  | "log.append"
  | "room.append"
  | "attention.set"
  | "presence.grant"
  | "bot.introduce"

export function identityHandlers(database: Database, services: Services): MemberHandlers<IdentityRequest> {
  const { orm, connections, dispatcher, vouchers, now } = services
  const readContacts = contactReader(database, vouchers)
  const changes = new RateLimit(CHANGES_PER_MINUTE, MINUTE_MS)

  const badRemovals = new RateLimit(BAD_REMOVALS_PER_MINUTE, MINUTE_MS)

  const charge = async (person: PersonId, ...logs: (string | undefined)[]): Promise<void> => {
    const lengths = await Promise.all(logs.map((log) => (log ? lengthOf(orm, log) : 0)))
    refuseIfTooFast(await changes.spend(person, 1 + Math.floor(Math.max(...lengths) / ENTRIES_PER_EXTRA_CHANGE)))
  }

  /**
   * Rate-limited by device, and only when invalid, so that a stolen device cannot use up the limit and block its own
   * removal.
   */
  const removeDevice = async ({ person, device }: Identity, entry: string): Promise<Appended> => {
    refuseIfTooFast(await badRemovals.spend(device))
    const appended = await append(orm, person, entry, now()).catch(async (error: unknown) => {
      if (isRefused(error, "stale_head")) await badRemovals.refund(device)
      throw error
    })
    await badRemovals.refund(device)
    return appended
  }

  return {
    contacts: (held, { person }) => readContacts(person, held, now()),
    links: (_, { person }) => linksBy(orm, person),

    async "slot.open"({ purpose }, { person }) {
      await charge(person, undefined)
      return openSlot(orm, person, purpose, now())
    },

    async "log.append"({ entry }, member, connection) {
      const { person } = member
      const appended =
        readEntry(personRules, entry).change.op === "remove_device"
          ? await removeDevice(member, entry)
          : await charge(person, person).then(() => append(orm, person, entry, now()))
      announce(services, appended, connection)
      return { voucher: vouchers.forEntry(person, entry), linkExpiresAt: appended.linkExpiresAt?.getTime() }
    },

    async "room.append"(params, member, connection) {
      await charge(member.person, member.person, params.room)
      announce(services, await appendToRoom(orm, member, params, now()), connection)
    },

    async "attention.set"({ signed }, member, connection) {
      await charge(member.person, member.person)
      await storeRules(orm, member, signed)
      if (await dropHiddenFootprints(orm, member.person)) await announceFootprints(services, member.person)
      connections.tell([member.person], "contacts_changed", connection)
      await dispatcher.sweep(member.person)
    },

    "bot.introduce": (params, { person }) => introduce(orm, person, params),

    "presence.grant": async (params, { person }, connection) =>
      connections.tell(await storeGrants(orm, person, params), "contacts_changed", connection),
  }
}
