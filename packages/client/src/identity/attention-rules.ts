import {
  Attention,
  AttentionRecord,
  DEFAULT_ATTENTION,
  Hash,
  isMuted,
  keepingUnknown,
  listedAt,
  type NeedsUpgrade,
  RELEASE,
  Refused,
  Release,
  RULES_LINEAGE,
  randomId,
  sign,
  verify,
} from "@crosstalk/protocol"
import * as z from "zod"
import type { Connection } from "../connection/connection.ts"
import { tryWrite } from "../store/client-log.ts"
import { REFETCH } from "../store/contact-files.ts"
import { HOME_FORMAT, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import type { Contacts } from "./contacts.ts"

const RulesFile = keepingUnknown(
  z.object({
    format: z.literal(HOME_FORMAT),
    version: z.int(),
    lineage: z.array(z.string()).optional(),
    rules: Attention,
  }),
)
/** The signed fields that rules of any format have. */
const RulesFrame = z.looseObject({ head: Hash, release: Release })

interface Versioned {
  version: number
  lineage?: string[]
  rules: Attention
}
const NONE: Versioned = { version: 0, rules: DEFAULT_ATTENTION }

/** This person's attention rules. The relay stores them for all their devices, and only signed rules are accepted. */
export class AttentionRules {
  readonly #home: string
  readonly #path: string
  readonly #contacts: Contacts
  readonly #connection: Connection
  /** The whole record, so that fields from a later release are signed again. */
  #kept: Versioned
  #seen: string | undefined
  /** What the relay holds, as far as we know. Undefined if that cannot be read. */
  #onRelay: Versioned | undefined = NONE
  /** Set while the relay holds rules in a later format. The last readable rules apply, and may not replace them. */
  #newer: NeedsUpgrade | undefined

  constructor(home: string, contacts: Contacts, connection: Connection) {
    this.#home = home
    this.#path = homePath(home, "attention")
    this.#contacts = contacts
    this.#connection = connection
    this.#kept = readJson(this.#path, RulesFile, REFETCH) ?? NONE
  }

  get current(): Attention {
    return this.#kept.rules
  }

  /** Takes in the rules from the last sync, if they are ours and newer. */
  async adopt(): Promise<void> {
    const jws = this.#contacts.pulled?.attention
    if (jws === this.#seen) return
    this.#onRelay = jws ? undefined : NONE
    // Rules that do not verify are ignored, and the last good ones stand.
    const signed = await verify("attention", RulesFrame, jws ?? "").catch(() => undefined)
    if (signed && listedAt(this.#contacts.me, signed.payload.head, signed.signer)) {
      const { data } = AttentionRecord.safeParse(signed.payload)
      this.#newer = data ? undefined : { needs: signed.payload.release }
      this.#onRelay = data
      if (data && follows(data, this.#kept)) this.#keep(data)
    }
    this.#seen = jws
  }

  /** Signs our rules again if a restored relay has lost them. */
  async handBack(): Promise<void> {
    if (!this.#onRelay || follows(this.#onRelay, this.#kept)) return
    if (!this.#contacts.people.stopped.has(this.#contacts.me.id))
      await this.save(
        () => ({}),
        () => this.#contacts.relayTime(),
      )
  }

  async save(edit: (rules: Attention, now: Date) => Partial<Attention>, clock: () => Date): Promise<void> {
    await this.#contacts.untilCurrent(async () => {
      await this.adopt()
      const newer = this.#newer ?? this.#contacts.people.stopped.get(this.#contacts.me.id)
      if (newer) throw new Refused({ code: "upgrade_needed", what: "Changing your attention rules", ...newer })
      const base = merged(this.#kept, this.#onRelay)
      const { version, lineage = [], rules } = base
      const now = clock()
      const muted = Object.fromEntries(Object.entries(rules.muted).filter(([id]) => isMuted(rules, id, now)))
      const record = {
        ...base,
        format: undefined,
        v: 1,
        release: RELEASE,
        head: this.#contacts.head,
        version: version + 1,
        lineage: [...lineage, randomId()].slice(-RULES_LINEAGE),
        rules: { ...rules, muted, ...edit({ ...rules, muted }, now) },
      }
      await this.#connection.request("attention.set", {
        signed: await sign("attention", record, this.#contacts.device.signing),
      })
      this.#keep(record)
      this.#onRelay = undefined
      this.#seen = ""
    })
  }

  #keep(record: Versioned): void {
    if (record.version <= this.#kept.version) return
    this.#kept = record
    tryWrite(this.#home, "store attention rules", () => writeJson(this.#path, { ...record, format: HOME_FORMAT }))
  }
}

/** Whether `later` is `earlier` or was made from it. Where the lineage does not reach, the numbers decide. */
function follows(later: Versioned, earlier: Versioned): boolean {
  const gap = later.version - earlier.version
  const [known, actual] = [later.lineage?.at(-1 - gap), earlier.lineage?.at(-1)]
  return gap >= 0 && (!known || !actual || known === actual)
}

/** Of two records made apart, the one with more changes, and the mutes and hidden repositories of both. */
function merged(ours: Versioned, theirs: Versioned | undefined): Versioned {
  if (!theirs || follows(ours, theirs)) return ours
  const [base, { rules: other }] = theirs.version > ours.version ? [theirs, ours] : [ours, theirs]
  const muted = { ...other.muted, ...base.rules.muted }
  const emails = base.rules.emails ?? other.emails
  return {
    ...base,
    rules: { ...base.rules, muted, emails, hidden: [...new Set([...base.rules.hidden, ...other.hidden])] },
  }
}
