/** Footprints on the relay: fetching those of one repository, and publishing ours. */
import {
  type BlindName,
  type Footprint,
  MAX_FOOTPRINTS_CACHED,
  MAX_FOOTPRINTS_LISTED,
  MAX_QUERIED_REPOSITORIES,
  type PersonId,
  type RandomId,
  type StoredFootprint,
} from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import { hiddenAs, keyedHash } from "../identity/blind.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { keyIdOf } from "../identity/sealing.ts"
import { type FootprintContent, Hashes } from "./footprint.ts"

export type ExchangeParts = Pick<IdentityParts, "connection" | "contacts" | "presenceKeys" | "attention">

/** A reply holds at least three footprints, so this many fetch them all. */
const MAX_PAGES = Math.ceil(MAX_FOOTPRINTS_LISTED / 3)

/** A footprint that has been opened and verified. */
export interface Fetched extends Omit<StoredFootprint, "sealed"> {
  footprint: Footprint
  hashes: Hashes
  /** Of the presence key that it was sealed under. */
  generation: string
}

export class FootprintExchange {
  readonly #parts: ExchangeParts
  /** False for one that could not be opened. */
  readonly #opened = new LRUCache<RandomId, Fetched | false>({ max: MAX_FOOTPRINTS_CACHED })

  constructor(parts: ExchangeParts) {
    this.#parts = parts
  }

  /** A new key or a longer log may open what could not be opened before. */
  retryUnopened(): void {
    for (const [version, opened] of [...this.#opened]) if (!opened) this.#opened.delete(version)
  }

  /** Our own and our peers'. */
  async fetch(repos: string[]): Promise<Fetched[]> {
    const { connection, contacts, presenceKeys } = this.#parts
    const salts = new Map<PersonId, string>()
    for (const { id } of [contacts.me, ...contacts.peers()]) {
      const grant = await presenceKeys.of(id)
      if (grant) salts.set(id, grant.salt)
    }
    const names = [...salts.values()].flatMap((salt) => blindRepos(salt, repos)).slice(0, MAX_QUERIED_REPOSITORIES)
    for (let page = 1; ; page++) {
      const { footprints } = await connection.request("footprint.list", {
        repos: names,
        have: [...this.#opened.keys()],
      })
      // A lookup also keeps the entry from being evicted by those that follow.
      const unseen = footprints.filter(({ version }) => this.#opened.get(version) === undefined)
      for (const { sealed, ...stored } of unseen)
        if (sealed) this.#opened.set(stored.version, await this.#open(stored, sealed, salts.get(stored.person), repos))
      if (page === MAX_PAGES || unseen.every(({ sealed }) => sealed))
        return footprints
          .flatMap(({ version }) => this.#opened.get(version) || [])
          .filter(({ person }) => salts.has(person))
    }
  }

  /** The same in every process of this machine, and meaningless to anyone who does not know the folder. */
  async nameOf(root: string): Promise<BlindName> {
    const { contacts, presenceKeys } = this.#parts
    // Peers know the salt, so only a secret of this device keeps them from testing guesses at the folder.
    const secret = contacts.device.box.privateKey.export({ format: "jwk" }).d
    return keyedHash((await presenceKeys.own()).salt, ["checkout", secret, root])
  }

  async isHidden(repos: string[]): Promise<boolean> {
    const { salt } = await this.#parts.presenceKeys.own()
    return repos
      .flatMap((repo) => hiddenAs(salt, repo))
      .some((name) => this.#parts.attention.current.hidden.includes(name))
  }

  async publish(checkout: BlindName, repos: string[], content: FootprintContent): Promise<void> {
    const { connection, presenceKeys } = this.#parts
    const names = { checkout, repos: blindRepos((await presenceKeys.own()).salt, repos) }
    const sealed = await presenceKeys.sealFootprint({ ...names, ...content })
    await connection.request("footprint.put", { ...names, sealed })
  }

  async withdraw(checkout: BlindName): Promise<void> {
    await this.#parts.connection.request("footprint.drop", { checkout })
  }

  async #open(
    stored: Omit<StoredFootprint, "sealed">,
    sealed: string,
    salt: string | undefined,
    repos: string[],
  ): Promise<Fetched | false> {
    const footprint = salt && (await this.#parts.presenceKeys.openFootprint(stored.person, sealed))
    if (!salt || !footprint) return false
    // The relay must not pass one off as another checkout's, or another repository's.
    const ofRepository = blindRepos(salt, repos).some((name) => footprint.repos.includes(name))
    if (!ofRepository || footprint.checkout !== stored.checkout) return false
    return { ...stored, footprint, hashes: new Hashes(salt), generation: keyIdOf(sealed) }
  }
}

/** The names that `hide` gives the relay, so that it can withdraw these footprints by itself. */
function blindRepos(salt: string, repos: string[]): BlindName[] {
  return repos.map((repo) => hiddenAs(salt, repo)[0])
}
