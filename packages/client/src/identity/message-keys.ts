import { hashOf, type PublicKey, Secret } from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import type { KeyPair } from "../store/device.ts"
import { isForOtherKeys, newSecret, openText, openWithAny, sealText, sealToAll } from "./sealing.ts"

const SEALING_KEYS_KEPT = 32
const OPENING_KEYS_KEPT = 256

/**
 * Seals and opens the bodies of messages. A body is the message under a random **message key**, a space, and that key
 * sealed to each mail key. A process uses one message key for as long as the mail keys are the same, so that only its
 * first message to some people, and only the first that each of them opens, costs a key agreement. Whoever can open one
 * of those messages holds a mail key that opens them all anyway.
 */
export class MessageKeys {
  /** By the mail keys that it is sealed to. */
  readonly #sealing = new LRUCache<string, Promise<{ key: string; wrapped: string }>>({
    max: SEALING_KEYS_KEPT,
    memoMethod: async (mailKeys) => {
      const key = newSecret()
      return { key, wrapped: await sealToAll(key, mailKeys.split(",")) }
    },
  })
  /** By the hash of the sealed key, which no other sender can claim for a key of their own. */
  readonly #opening = new LRUCache<string, Promise<string | undefined>>({ max: OPENING_KEYS_KEPT })

  async seal(plaintext: string, mailKeys: PublicKey[]): Promise<string> {
    const { key, wrapped } = await this.#sealing.memo(mailKeys.join())
    return `${sealText(plaintext, key)} ${wrapped}`
  }

  async open(body: string, mailKeys: ReadonlyMap<PublicKey, KeyPair>): Promise<string | undefined> {
    const { sealed, wrapped } = partsOf(body)
    if (sealed === undefined) return openWithAny(wrapped, mailKeys)
    const name = hashOf(wrapped)
    const opening = this.#opening.get(name) ?? unwrap(wrapped, mailKeys)
    this.#opening.set(name, opening)
    const key = await opening
    // The mail key that it needs may yet arrive.
    if (!key) this.#opening.delete(name)
    return key && openText(sealed, key)
  }
}

/** Whether the body is well formed, and sealed to none of these keys. */
export function isSealedToOthers(body: string, mailKeys: ReadonlyMap<PublicKey, KeyPair>): boolean {
  return isForOtherKeys(partsOf(body).wrapped, mailKeys)
}

/** In format 1 there is no message key: the message itself is sealed to the mail keys, and the body is JSON. */
function partsOf(body: string): { sealed?: string; wrapped: string } {
  const space = body.startsWith("{") ? -1 : body.indexOf(" ")
  return space < 0 ? { wrapped: body } : { sealed: body.slice(0, space), wrapped: body.slice(space + 1) }
}

/** A sender can seal anything in a key's place, and what this gives is cached. */
async function unwrap(wrapped: string, mailKeys: ReadonlyMap<PublicKey, KeyPair>): Promise<string | undefined> {
  return Secret.safeParse(await openWithAny(wrapped, mailKeys)).data
}
