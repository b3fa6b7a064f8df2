import {
  demand,
  entriesNotIn,
  MINUTE_MS,
  type Params,
  type PersonId,
  type RandomId,
  type Ruling,
  type Unsending,
} from "@crosstalk/protocol"
import { and } from "drizzle-orm"
import { barPerson, makeAdmin } from "../admin/people.ts"
import { anyOf } from "../database/database.ts"
import { people, unsendings } from "../database/schema.ts"
import { entriesOf, lengthOf, underIdentityLock } from "../identity/logs.ts"
import { takeBackLog } from "../identity/lost-entries.ts"
import { lostAmong } from "../mail/resent.ts"
import { unsend } from "../mail/unsend.ts"
import { RateLimit, refuseIfTooFast } from "../rate-limit.ts"
import type { Connection } from "../socket/connection.ts"
import { announce, announceUnsending, expel } from "./announce.ts"
import type { Services } from "./handlers.ts"

/** Each one reads a log, so a long log counts as several. What proves to have been lost is given back. */
const HAND_BACKS_PER_MINUTE = 1200
const ENTRIES_PER_EXTRA_POINT = 100

/** Takes back what clients hold and a restored relay has lost. */
export class HandBacks {
  readonly #services: Services
  readonly #retentionMs: number
  readonly #limit = new RateLimit(HAND_BACKS_PER_MINUTE, MINUTE_MS)

  constructor(services: Services, retentionMs: number) {
    this.#services = services
    this.#retentionMs = retentionMs
  }

  async takeLog({ id, room, entries }: Params<"log.handBack">, connection: Connection): Promise<void> {
    const { orm, vouchers, rollbacks, now } = this.#services
    const started = performance.now()
    const proofs = new Map(entries.map(({ entry, voucher }) => [entry, vouchers.ofEntry(id, entry, voucher)]))
    const believed = connection.member && vouchers.isTrusting(now())
    demand(connection.member || [...proofs.values()].some(Boolean))
    const [caller, points] = [connection.member?.person ?? connection.address, await lengthOf(orm, id)]
    refuseIfTooFast(await this.#limit.spend(caller, 1 + Math.floor(points / ENTRIES_PER_EXTRA_POINT)))

    const lost = entriesNotIn(await entriesOf(orm, id), [...proofs.keys()])
    if (lost.length === 0) return
    const given = lost.flatMap((entry) => proofs.get(entry) ?? [])
    const vouched = given.length === lost.length
    demand(vouched || believed)
    if (given.length > 0) await rollbacks.proved({ since: Math.max(...given.map(({ since }) => since)) })
    announce(this.#services, await takeBackLog(orm, { id, room }, lost, vouched, now()), connection)
    if (!vouched) return
    await this.#limit.refund(caller)
    connection.allowance.time.refund(performance.now() - started)
  }

  /** Whether the last message that a device knows the relay to have stored is gone. */
  async hasLost(sender: PersonId, { id, voucher }: { id: RandomId; voucher?: string }): Promise<boolean> {
    const { orm, vouchers, rollbacks, now } = this.#services
    if ((await lostAmong(orm, sender, [id])).length === 0) return false
    const vouched = vouchers.ofMessage(sender, id, voucher)
    if (vouched && vouched.storedAt < now().getTime() - this.#retentionMs) return false
    if (vouched) await rollbacks.proved(vouched)
    return true
  }

  /** Unsends again what a restore brought back. This comes before the caller can fetch any of it. */
  async takeUnsendings(kept: Unsending[]): Promise<void> {
    const { orm, vouchers, rollbacks, now } = this.#services
    const senders = anyOf(
      unsendings.person,
      kept.map(({ sender }) => sender),
    )
    const known = await orm
      .select()
      .from(unsendings)
      .where(
        and(
          senders,
          anyOf(
            unsendings.message,
            kept.map(({ id }) => id),
          ),
        ),
      )
    for (const each of kept) {
      if (known.some(({ message, sender }) => message === each.id && sender === each.sender)) continue
      const vouched = vouchers.ofUnsending(each)
      if (!vouched || vouched.at < now().getTime() - this.#retentionMs) continue
      await rollbacks.proved(vouched)
      await announceUnsending(this.#services, each.sender, await unsend(orm, each, new Date(vouched.at), true))
    }
  }

  /** Repeats each ruling that is no longer in force. An admin needs no voucher, being free to rule so again. */
  async takeRulings(caller: PersonId, rulings: Ruling[]): Promise<void> {
    const { orm, vouchers, rollbacks, now } = this.#services
    const rows = await orm
      .select({ id: people.id, barred: people.barred, admin: people.admin })
      .from(people)
      .where(anyOf(people.id, [caller, ...rulings.map(({ person }) => person)]))
    const known = new Map(rows.map((row) => [row.id, row]))
    for (const each of rulings) {
      const { ruling, person } = each
      const row = known.get(person)
      if (row?.barred || (ruling === "promoted" && row?.admin !== false)) continue
      const vouched = vouchers.ofRuling(each)
      if (!vouched && !(row && person !== caller && known.get(caller)?.admin)) continue
      if (vouched) await rollbacks.proved(vouched)
      if (ruling === "promoted") await makeAdmin(orm, person)
      else expel(this.#services, await underIdentityLock(orm, (tx) => barPerson(tx, person, now())))
    }
  }
}
