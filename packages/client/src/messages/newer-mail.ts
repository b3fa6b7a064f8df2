import { rmSync } from "node:fs"
import { DeliveryId, MAX_UNREAD_MESSAGES, type NeedsUpgrade, RELEASE, Release } from "@crosstalk/protocol"
import * as z from "zod"
import { compareVersions } from "../base/version.ts"
import { tryWrite } from "../store/client-log.ts"
import { HOME_FORMAT, ifPresent, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"

const NewerMailFile = z.object({
  format: z.literal(HOME_FORMAT),
  /** The release that could not read them. */
  release: z.string(),
  needs: Release,
  deliveries: z.array(DeliveryId),
})

type Listed = NeedsUpgrade & { deliveries: DeliveryId[] }

/**
 * Unread deliveries that need a later release. Every process on this machine shares the list, so that the user is told
 * once and each unread count leaves them out. If the file is lost, the user is told again.
 */
export class NewerMail {
  readonly #home: string
  readonly #path: string
  /** Stands in for the file while the disk will not take it. */
  #unsaved: Listed | undefined

  constructor(home: string) {
    this.#home = home
    this.#path = homePath(home, "needsUpgrade")
  }

  /** `needs` is the latest release that any of them needs. */
  list(): Listed {
    if (this.#unsaved) return this.#unsaved
    const file = ifPresent(this.#path, (path) => readJson(path, NewerMailFile, undefined), undefined)
    return file?.release === RELEASE ? file : { deliveries: [] }
  }

  /** Gives those that were not listed before. */
  add<Mail extends NeedsUpgrade & { delivery: DeliveryId }>(mail: Mail[]): Mail[] {
    if (mail.length === 0) return []
    const before = this.list()
    const listed = new Set(before.deliveries)
    const added = mail.filter(({ delivery }) => !listed.has(delivery)).slice(0, MAX_UNREAD_MESSAGES - listed.size)
    if (added.length === 0) return []
    const releases = [before, ...added].flatMap(({ needs }) => needs ?? [])
    const needs = releases.sort(compareVersions).at(-1)
    const file = { release: RELEASE, needs, deliveries: [...listed, ...added.map(({ delivery }) => delivery)] }
    this.#unsaved = tryWrite(this.#home, "list newer mail", () => writeJson(this.#path, file)) ? undefined : file
    return added
  }

  /** Call it when none of `settled` is unread any more. A list that has grown since then is kept. */
  forget(settled: DeliveryId[]): void {
    if (this.list().deliveries.length !== settled.length) return
    this.#unsaved = undefined
    tryWrite(this.#home, "forget newer mail", () => rmSync(this.#path, { force: true }))
  }
}
