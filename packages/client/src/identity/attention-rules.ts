import { Attention, AttentionRecord, DEFAULT_ATTENTION, isMuted, listedAt, sign, verify } from "@crosstalk/protocol"
import * as z from "zod"
import type { Connection } from "../connection/connection.ts"
import { REFETCH } from "../store/contact-files.ts"
import { HOME_FORMAT, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import type { Contacts } from "./contacts.ts"

const RulesFile = z.object({ format: z.literal(HOME_FORMAT), version: z.int(), rules: Attention })

/** This person's attention rules. The relay holds them for all their devices, and is believed only with a signature. */
export class AttentionRules {
  readonly #path: string
  readonly #contacts: Contacts
  readonly #connection: Connection
  #kept: { version: number; rules: Attention }
  #seen: string | undefined

  constructor(home: string, contacts: Contacts, connection: Connection) {
    this.#path = homePath(home, "attention")
    this.#contacts = contacts
    this.#connection = connection
    this.#kept = readJson(this.#path, RulesFile, REFETCH) ?? { version: 0, rules: DEFAULT_ATTENTION }
  }

  get current(): Attention {
    return this.#kept.rules
  }

  get everSet(): boolean {
    return this.#kept.version > 0
  }

  /** Takes in the rules from the last sync, if they are ours and newer. */
  async adopt(): Promise<void> {
    const jws = this.#contacts.pulled?.attention
    if (!jws || jws === this.#seen) return
    const signed = await verify("attention", AttentionRecord, jws).catch(() => undefined)
    if (signed && listedAt(this.#contacts.me, signed.payload.head, signed.signer)) this.#keep(signed.payload)
    this.#seen = jws
  }

  async save(edit: (rules: Attention, now: Date) => Partial<Attention>, clock: () => Date): Promise<void> {
    await this.#contacts.untilCurrent(async () => {
      await this.adopt()
      const { version, rules } = this.#kept
      const now = clock()
      const muted = Object.fromEntries(Object.entries(rules.muted).filter(([id]) => isMuted(rules, id, now)))
      const record = {
        v: 1,
        head: this.#contacts.me.head,
        version: version + 1,
        rules: { ...rules, muted, ...edit({ ...rules, muted }, now) },
      }
      await this.#connection.request("attention.set", {
        signed: await sign("attention", record, this.#contacts.device.signing),
      })
      this.#keep(record)
    })
  }

  #keep({ version, rules }: { version: number; rules: Attention }): void {
    if (version <= this.#kept.version) return
    this.#kept = { version, rules }
    writeJson(this.#path, this.#kept)
  }
}
