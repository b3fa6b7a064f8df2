import { hkdfSync } from "node:crypto"
import {
  chunks,
  Footprint,
  type Hash,
  hashOf,
  listedAt,
  MAX_RECIPIENTS,
  type PersonId,
  PresenceGrant,
  type Purpose,
  SessionCard,
  sign,
  slug,
  verify,
} from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import type * as z from "zod"
import type { Requester } from "../connection/socket.ts"
import type { KeyPair } from "../store/device.ts"
import type { Contacts } from "./contacts.ts"
import { keyIdOf, openUnder, openWith, sealTo, sealUnder } from "./sealing.ts"

const GENERATIONS_KEPT = 8
const CARDS_KEPT = 1000

type OpenCard = SessionCard & { machine: string }

/**
 * The keys to presence: ours, derived from the mail key so that every device has them,
 * and each peer's, from the grant that they sealed to us. Losing a peer starts a new generation.
 */
export class PresenceKeys {
  readonly #contacts: Contacts
  readonly #relay: Requester
  readonly #opened = new Map<PersonId, { sealed: string; grant: PresenceGrant }>()
  readonly #cards = new LRUCache<string, OpenCard>({ max: CARDS_KEPT })

  constructor(contacts: Contacts, relay: Requester) {
    this.#contacts = contacts
    this.#relay = relay
  }

  get generation(): string {
    return `${this.#contacts.me.state.mailKeys.length - 1}.${this.#partings()}`
  }

  /** Counts each time that someone stopped being our peer. It only grows, and is the same on every device. */
  #partings(): number {
    const { me, rooms } = this.#contacts
    const teams = rooms.all().filter(({ state }) => state.team && state.stays.has(me.id))
    return teams.reduce((sum, { state }) => sum + state.departures, me.state.unpairCount)
  }

  async own(): Promise<PresenceGrant> {
    const { head, me } = this.#contacts
    const { first, current } = await this.#contacts.mailKeys()
    const partings = this.#partings()
    const generations = Array.from(
      { length: Math.min(GENERATIONS_KEPT, partings + 1) },
      (_, age) => `${me.state.mailKeys.length - 1}.${partings - age}`,
    )
    return {
      v: 1,
      head,
      // The salt never changes: stored mail is routed by names that were blinded with it.
      salt: derive(first, "salt"),
      keys: Object.fromEntries(generations.map((generation) => [generation, derive(current, generation)])),
      timeZone: localTimeZone(),
    }
  }

  /** Undefined until that peer has been online since pairing. */
  async of(person: PersonId): Promise<PresenceGrant | undefined> {
    if (person === this.#contacts.me.id) return this.own()
    const sealed = this.#contacts.people.grants(person).theirGrant
    if (!sealed) return undefined
    const opened = this.#opened.get(person)
    if (opened?.sealed === sealed) return opened.grant
    const { all } = await this.#contacts.mailKeys()
    const grant = await this.#signedBy(
      person,
      "presence-grant",
      PresenceGrant,
      await openWith(sealed, all.get(keyIdOf(sealed))),
    )
    if (grant) this.#opened.set(person, { sealed, grant })
    return grant
  }

  /** Grants our current keys to each peer who lacks them. */
  async share(): Promise<void> {
    if (this.#contacts.people.stopped.has(this.#contacts.me.id)) return
    const { generation } = this
    const owed = this.#contacts
      .peers()
      // A log that stopped at an entry from a later release may have a newer mail key than we can read.
      .filter(({ id, state }) => !this.#contacts.people.stopped.has(id) && !state.keyExposed)
      .map(({ id, state }) => ({
        peer: id,
        key: state.mailKey.publicKey,
        version: `${generation}.${state.mailKey.publicKey}`,
      }))
      .filter(({ peer, version }) => this.#contacts.people.grants(peer).myGrantVersion !== version)
    if (owed.length === 0) return
    const signed = await sign("presence-grant", await this.own(), this.#contacts.device.signing)
    const grants = await Promise.all(
      owed.map(async ({ key, ...grant }) => ({ ...grant, grant: await sealTo(signed, key) })),
    )
    for (const chunk of chunks(grants, MAX_RECIPIENTS)) await this.#relay.request("presence.grant", { grants: chunk })
  }

  sealCard(card: Omit<SessionCard, "v" | "head" | "timeZone">): Promise<string> {
    return this.#seal("session-card", { timeZone: localTimeZone(), ...card })
  }

  async openCard(person: PersonId, sealed: string): Promise<OpenCard | undefined> {
    const key = await this.#keyTo(person, sealed)
    if (!key) return undefined
    const id = hashOf(person + sealed)
    const card =
      this.#cards.get(id) ?? (await this.#signedBy(person, "session-card", SessionCard, await openUnder(sealed, key)))
    this.#cards.set(id, card)
    return card
  }

  sealFootprint(footprint: Omit<Footprint, "v" | "head">): Promise<string> {
    return this.#seal("footprint", footprint)
  }

  async openFootprint(person: PersonId, sealed: string): Promise<Footprint | undefined> {
    const key = await this.#keyTo(person, sealed)
    return key && this.#signedBy(person, "footprint", Footprint, await openUnder(sealed, key))
  }

  /** Under the current generation, which no former peer has. */
  async #seal(purpose: Purpose, payload: object): Promise<string> {
    const { generation } = this
    const { head, keys } = await this.own()
    const signed = await sign(purpose, { v: 1, head, ...payload }, this.#contacts.device.signing)
    return sealUnder(signed, generation, Buffer.from(keys[generation] ?? "", "base64url"))
  }

  async #keyTo(person: PersonId, sealed: string): Promise<Buffer | undefined> {
    const key = new Map(Object.entries((await this.of(person))?.keys ?? {})).get(keyIdOf(sealed))
    return key ? Buffer.from(key, "base64url") : undefined
  }

  async #signedBy<Payload extends { head: Hash }>(
    person: PersonId,
    purpose: Purpose,
    schema: z.ZodType<Payload>,
    jws: string | undefined,
  ): Promise<(Payload & { machine: string }) | undefined> {
    const log = this.#contacts.get(person)
    // What does not verify counts as absent.
    const signed = await verify(purpose, schema, jws ?? "").catch(() => undefined)
    return log && signed && listedAt(log, signed.payload.head, signed.signer)
      ? { ...signed.payload, machine: slug(log.state.devices.get(signed.signer)?.name ?? "") }
      : undefined
  }
}

function derive({ privateKey }: KeyPair, label: string): string {
  const secret = privateKey.export({ format: "der", type: "pkcs8" })
  return Buffer.from(hkdfSync("sha256", secret, "", `crosstalk presence ${label}`, 32)).toString("base64url")
}

export function localTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC"
}
