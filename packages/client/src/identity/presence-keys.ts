import { hkdfSync } from "node:crypto"
import {
  type BlindName,
  chunks,
  Footprint,
  type Hash,
  hashOf,
  listedAt,
  MAX_RECIPIENTS,
  type PersonId,
  type PersonLog,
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
import { botsIn } from "./bots.ts"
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
  readonly #emails: () => BlindName[] | undefined
  readonly #opened = new Map<PersonId, { sealed: string; grant: PresenceGrant }>()
  readonly #cards = new LRUCache<string, OpenCard>({ max: CARDS_KEPT })

  constructor(contacts: Contacts, relay: Requester, emails: () => BlindName[] | undefined) {
    this.#emails = emails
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
      emails: this.#emails(),
      // Most callers want only the salt, and Intl is slow to start.
      get timeZone() {
        return localTimeZone()
      },
    }
  }

  /** Undefined until that peer has been online since pairing. For a bot, `signer` may be its maker. */
  async of(person: PersonId, signer = person): Promise<PresenceGrant | undefined> {
    if (person === this.#contacts.me.id) return this.own()
    const sealed = this.#contacts.people.grants(person).theirGrant
    if (!sealed) return undefined
    const opened = this.#opened.get(person)
    if (opened?.sealed === sealed) return opened.grant
    const { all } = await this.#contacts.mailKeys()
    const grant = await this.#signedBy(
      signer,
      "presence-grant",
      PresenceGrant,
      await openWith(sealed, all.get(keyIdOf(sealed))),
    )
    if (!grant || (grant.about ?? signer) !== person) return undefined
    this.#opened.set(person, { sealed, grant })
    return grant
  }

  /** Grants our current keys to each peer who lacks them. A bot gets only what it needs to address us. */
  async share(): Promise<void> {
    if (this.#contacts.people.stopped.has(this.#contacts.me.id)) return
    const contacts = this.#contacts
    const emails = this.#emails()
    const edition = emails ? `${this.generation}.${hashOf(emails.join()).slice(0, 8)}` : this.generation
    const bots = contacts
      .joinedRooms()
      .flatMap((room) => botsIn(contacts, room).filter(({ id }) => contacts.standingOf(id, room.id) === "bot"))
    const owed = [...contacts.peers(), ...bots]
      // A log that stopped at an entry from a later release may have a newer mail key than we can read.
      .filter(({ id, state }) => !this.#contacts.people.stopped.has(id) && !state.keyExposed)
      .map(({ id, state }) => ({
        peer: id,
        key: state.mailKey.publicKey,
        isBot: state.bot !== undefined,
        version: `${edition}.${state.mailKey.publicKey}`,
      }))
      .filter(({ peer, version }) => this.#contacts.people.grants(peer).myGrantVersion !== version)
    if (owed.length === 0) return
    const own = await this.own()
    const signed = await sign("presence-grant", own, contacts.device.signing)
    const grants = await Promise.all(
      owed.map(async ({ key, isBot, ...grant }) => ({
        ...grant,
        grant: await sealTo(isBot ? await this.#forBot(own) : signed, key),
      })),
    )
    for (const chunk of chunks(grants, MAX_RECIPIENTS)) await this.#relay.request("presence.grant", { grants: chunk })
  }

  /** Passes on to our new bot what these peers will grant it when they next connect. */
  async introduceTo(bot: PersonLog, people: PersonId[]): Promise<void> {
    const grants = []
    for (const about of people.filter((id) => this.#contacts.isPeer(id))) {
      const theirs = await this.of(about)
      if (theirs)
        grants.push({ about, grant: await sealTo(await this.#forBot(theirs, about), bot.state.mailKey.publicKey) })
    }
    await this.#relay.request("bot.introduce", { bot: bot.id, grants })
  }

  #forBot({ salt, emails }: PresenceGrant, about?: PersonId): Promise<string> {
    const { head, device } = this.#contacts
    return sign("presence-grant", { v: 1, head, salt, emails, about, keys: {}, timeZone: "" }, device.signing)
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

/** Each report and each send needs these, and exporting a key is slow. */
const derived = new WeakMap<KeyPair, Map<string, string>>()

function derive(key: KeyPair, label: string): string {
  const known = derived.get(key) ?? new Map<string, string>()
  derived.set(key, known)
  if (!known.has(label)) {
    const secret = key.privateKey.export({ format: "der", type: "pkcs8" })
    known.set(
      label,
      Buffer.from(hkdfSync("sha256", secret, "", `crosstalk presence ${label}`, 32)).toString("base64url"),
    )
  }
  return known.get(label) as string
}

export function localTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC"
}
