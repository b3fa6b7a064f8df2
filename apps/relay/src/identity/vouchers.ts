import { createHmac, timingSafeEqual } from "node:crypto"
import {
  entryHash,
  type Hash,
  hashOf,
  type PersonId,
  type RandomId,
  type Ruling,
  type Unsending,
  type VouchedLog,
  type Voucher,
} from "@crosstalk/protocol"

const MAC_CHARS = 32
const DIGEST_CHARS = 16

export interface Issuer {
  secret: string
  /** When the epoch began, in milliseconds, or 0 for a database that has lost nothing. */
  since: number
  trustingUntil: number
}

/** `since` is the start of the epoch in which the voucher was given. */
export interface Vouched {
  since: number
}

export interface VouchedMessage extends Vouched {
  storedAt: number
  digest: string
}

/**
 * With each thing that it stores, the relay gives a voucher: a MAC under a secret that is in every backup. A restored
 * relay can then tell what it really lost from what a member only claims. The form is `FACTS_EPOCH_MAC`, which fits in a file name.
 */
export class Vouchers {
  readonly #epoch: () => Issuer

  constructor(epoch: () => Issuer) {
    this.#epoch = epoch
  }

  forEntry(log: Hash, entry: string): Voucher {
    return this.#issue(`entry ${log} ${entryHash(entry)}`)
  }

  forLog(log: Hash, entries: string[]): VouchedLog {
    return { entries, vouchers: entries.map((entry) => this.forEntry(log, entry)) }
  }

  forRuling(ruling: Ruling["ruling"], person: PersonId): Ruling {
    return { ruling, person, voucher: this.#issue(`${ruling} ${person}`) }
  }

  forMessage(sender: PersonId, id: RandomId, storedAt: number, digest: string): Voucher {
    return this.#issue(`message ${sender} ${id}`, storedAt.toString(36), digest)
  }

  forUnsending(id: RandomId, sender: PersonId, at: number): Unsending {
    return { id, sender, voucher: this.#issue(`unsent ${sender} ${id}`, at.toString(36)) }
  }

  ofUnsending({ id, sender, voucher }: Unsending): (Vouched & { at: number }) | undefined {
    const vouched = this.#verify(`unsent ${sender} ${id}`, voucher)
    return vouched && { ...vouched, at: Number.parseInt(voucher, 36) }
  }

  ofEntry(log: Hash, entry: string, voucher: Voucher | undefined): Vouched | undefined {
    return this.#verify(`entry ${log} ${entryHash(entry)}`, voucher)
  }

  ofRuling({ ruling, person, voucher }: Ruling): Vouched | undefined {
    return this.#verify(`${ruling} ${person}`, voucher)
  }

  ofMessage(sender: PersonId, id: RandomId, voucher: Voucher | undefined): VouchedMessage | undefined {
    const vouched = voucher && this.#verify(`message ${sender} ${id}`, voucher)
    if (!vouched) return undefined
    const [storedAt = "", digest = ""] = voucher.split("_")
    return { since: vouched.since, storedAt: Number.parseInt(storedAt, 36), digest }
  }

  /** Whether what has no voucher is taken back too. */
  isTrusting(now: Date): boolean {
    return now.getTime() < this.#epoch().trustingUntil
  }

  #issue(subject: string, ...facts: string[]): Voucher {
    const stated = [...facts, this.#epoch().since.toString(36)].join("_")
    return `${stated}_${this.#mac(subject, stated)}`
  }

  #verify(subject: string, voucher = ""): Vouched | undefined {
    const facts = voucher.split("_")
    const mac = Buffer.from(facts.pop() ?? "")
    const expected = Buffer.from(this.#mac(subject, facts.join("_")))
    if (mac.length !== expected.length || !timingSafeEqual(mac, expected)) return undefined
    return { since: Number.parseInt(facts.at(-1) ?? "", 36) }
  }

  #mac(subject: string, stated: string): string {
    return createHmac("sha256", this.#epoch().secret).update(`${subject} ${stated}`).digest("hex").slice(0, MAC_CHARS)
  }
}

/** A message that comes back with its voucher skips the checks on who may get it, so the voucher fixes who does. */
export function digestOf(kind: string, recipients: { person: PersonId }[]): string {
  return hashOf([kind, ...recipients.map(({ person }) => person).sort()].join()).slice(0, DIGEST_CHARS)
}
