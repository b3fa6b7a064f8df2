import { EventEmitter } from "node:events"
import {
  arePaired,
  type Contact,
  extendLog,
  isRefused,
  owedTo,
  type PersonChange,
  type PersonId,
  type PersonLog,
  personRules,
  Refused,
  type Result,
  replayLog,
  signEntry,
} from "@crosstalk/protocol"
import { coalesce } from "../coalesce.ts"
import type { Requester } from "../connection/socket.ts"
import { type ContactFiles, REFETCH } from "../home/contact-files.ts"
import type { DeviceKeys } from "../home/device.ts"
import { type MailKeys, unwrapMailKeys } from "./mail-keys.ts"

const MAX_APPEND_ATTEMPTS = 50

interface ContactEvents {
  /** One line for the human. It names handles and nothing else that a peer chose. */
  news: [string]
}

/** The verified logs of this person and their peers. Addresses and keys come from these, never from the relay's word. */
export class Contacts extends EventEmitter<ContactEvents> {
  readonly device: DeviceKeys
  /** Runs at the end of each sync. */
  readonly afterSync: (() => Promise<unknown>)[] = []
  readonly #self: PersonId
  readonly #files: ContactFiles
  readonly #relay: Requester
  readonly #logs = new Map<PersonId, PersonLog>()
  readonly #grants = new Map<PersonId, Pick<Contact, "theirGrant" | "myGrantVersion">>()
  readonly #forked = new Set<PersonId>()
  #mailKeys: { publicKey: string; keys: Promise<MailKeys> } | undefined

  constructor(self: PersonId, device: DeviceKeys, files: ContactFiles, relay: Requester) {
    super()
    this.device = device
    this.#self = self
    this.#files = files
    this.#relay = relay
    for (const person of files.people()) this.#load(person)
  }

  get me(): PersonLog {
    const log = this.#logs.get(this.#self)
    if (!log) throw new Refused({ code: "damaged_file", path: this.#files.pathOf(this.#self), remedy: REFETCH })
    return log
  }

  get(person: PersonId): PersonLog | undefined {
    return this.#logs.get(person)
  }

  handleOf(person: PersonId): string {
    return this.#logs.get(person)?.state.handle ?? person.slice(0, 8)
  }

  peers(): PersonLog[] {
    return [...this.#logs.values()].filter((log) => arePaired(this.me, log))
  }

  grants(person: PersonId): Pick<Contact, "theirGrant" | "myGrantVersion"> {
    return this.#grants.get(person) ?? {}
  }

  mailKeys(): Promise<MailKeys> {
    const { state } = this.me
    if (this.#mailKeys?.publicKey !== state.mailKey.publicKey) {
      this.#mailKeys = { publicKey: state.mailKey.publicKey, keys: unwrapMailKeys(state, this.device) }
    }
    return this.#mailKeys.keys
  }

  /** The log of someone whom we are about to seal to. */
  unforked(person: PersonId): PersonLog {
    const log = this.#logs.get(person)
    if (!log) throw new Refused({ code: "not_peer" })
    if (this.#forked.has(person)) throw new Refused({ code: "log_forked", handle: log.state.handle })
    return log
  }

  /** Fetches what is new in every log, and signs whatever that calls for. */
  readonly sync = coalesce(async (): Promise<void> => {
    await this.#pull()
    for (const id of [...this.#logs.keys()]) {
      const signed = await this.append(() => owedTo(this.#logs.get(id) as PersonLog, this.me))
      if (signed?.change.op === "pair") this.emit("news", `${this.handleOf(id)} used your link, and is now your peer.`)
      if (signed?.change.op === "unpair") this.emit("news", `${this.handleOf(id)} ended your pairing.`)
    }
    for (const step of this.afterSync) await step()
  })

  /** `decide` is asked again if another process of ours extends the log first. */
  async append(
    decide: () => PersonChange | undefined,
  ): Promise<(Result<"log.append"> & { change: PersonChange }) | undefined> {
    for (let attempt = 1; ; attempt++) {
      const change = decide()
      if (!change) return undefined
      const { head, entries } = this.unforked(this.#self)
      const entry = await signEntry(personRules, head, change, this.device.signing)
      try {
        const result = await this.#relay.request("log.append", { entry })
        this.#keep(replayLog(personRules, [...entries, entry]))
        return { ...result, change }
      } catch (error) {
        if (!isRefused(error, "stale_head") || attempt === MAX_APPEND_ATTEMPTS) throw error
        await this.#pull()
      }
    }
  }

  async #pull(): Promise<void> {
    const known = new Map(this.#logs)
    const have = Object.fromEntries([...known].map(([id, log]) => [id, log.entries.length]))
    const { contacts } = await this.#relay.request("contacts", { have })
    await Promise.all(contacts.map((contact) => this.#merge(contact, known.get(contact.person))))
  }

  /** A shorter log changes nothing. One that does not continue ours stops that one person. */
  async #merge({ person, length, head, entries, ...grants }: Contact, known: PersonLog | undefined): Promise<void> {
    const log = entries.length > 0 ? await extendLog(personRules, known?.entries ?? [], entries).catch(() => {}) : known
    if (log?.id === person && log.heads[length - 1] === head) {
      const changed = log !== known || (grants.theirGrant ?? null) !== (this.grants(person).theirGrant ?? null)
      this.#forked.delete(person)
      this.#grants.set(person, grants)
      if (changed) this.#keep(log)
    } else if (known && !this.#forked.has(person)) {
      this.#forked.add(person)
      this.emit("news", new Refused({ code: "log_forked", handle: known.state.handle }).message)
    }
  }

  #keep(log: PersonLog): void {
    if (log.entries.length < (this.#logs.get(log.id)?.entries.length ?? 0)) return
    this.#logs.set(log.id, log)
    this.#files.write(log.id, { entries: log.entries, grant: this.grants(log.id).theirGrant ?? undefined })
  }

  #load(person: PersonId): void {
    const stored = this.#files.read(person)
    if (!stored) return
    try {
      this.#logs.set(person, replayLog(personRules, stored.entries))
      this.#grants.set(person, { theirGrant: stored.grant })
    } catch {
      throw new Refused({ code: "damaged_file", path: this.#files.pathOf(person), remedy: REFETCH })
    }
  }
}
