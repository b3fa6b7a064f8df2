import { existsSync, rmSync } from "node:fs"
import { basename, join } from "node:path"
import type { BlindName } from "@crosstalk/protocol"
import * as z from "zod"
import { tryWrite } from "./client-log.ts"
import { HOME_FORMAT, jsonFilesIn, readJson, writeJson } from "./files.ts"
import { homePath } from "./home.ts"

const CheckoutFile = z.object({ format: z.literal(HOME_FORMAT), folder: z.string() })

/** The folder of each footprint that this machine has published, so that it can be withdrawn once that is gone. */
export class PublishedCheckouts {
  readonly #home: string

  constructor(home: string) {
    this.#home = home
  }

  all(): { checkout: BlindName; folder: string }[] {
    return jsonFilesIn(homePath(this.#home, "checkouts")).flatMap((name) => {
      const checkout = basename(name, ".json")
      const file = readJson(this.#path(checkout), CheckoutFile, undefined)
      return file ? { checkout, folder: file.folder } : []
    })
  }

  add(checkout: BlindName, folder: string): void {
    const path = this.#path(checkout)
    if (!existsSync(path)) tryWrite(this.#home, "record a checkout", () => writeJson(path, { folder }))
  }

  remove(checkout: BlindName): void {
    tryWrite(this.#home, "forget a checkout", () => rmSync(this.#path(checkout), { force: true }))
  }

  #path(checkout: BlindName): string {
    return join(homePath(this.#home, "checkouts"), `${checkout}.json`)
  }
}

/** True only the first time. A home from 0.1.0 belongs to someone who joined before footprints were among the terms. */
export function markFootprintsExplained(home: string): boolean {
  const path = homePath(home, "footprintsExplained")
  return !existsSync(path) && tryWrite(home, "record that footprints were explained", () => writeJson(path, {}))
}
