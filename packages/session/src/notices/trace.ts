import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { homePath } from "@crosstalk/client/home"
import { type DeliveryId, type RandomId, splitDeliveryId } from "@crosstalk/protocol"
import type { WakePath } from "../host.ts"

/** While `crosstalk doctor` listens, sessions note here the path by which each notice went. */
export class WakeTrace {
  readonly #folder: string

  constructor(home: string) {
    this.#folder = homePath(home, "wakeTrace")
  }

  listen(): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
  }

  stop(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 })
  }

  note(deliveries: DeliveryId[], path: WakePath): void {
    if (!existsSync(this.#folder)) return
    try {
      for (const id of deliveries) writeFileSync(join(this.#folder, splitDeliveryId(id).message), path)
    } catch {
      // The doctor has just stopped listening.
    }
  }

  pathOf(message: RandomId): WakePath | undefined {
    const file = join(this.#folder, message)
    return (existsSync(file) && (readFileSync(file, "utf8") as WakePath)) || undefined
  }
}
