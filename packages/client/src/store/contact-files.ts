import { join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import {
  entriesNotIn,
  entryHash,
  type Hash,
  LogEntry,
  type PersonId,
  Sealed,
  SessionName,
  type VouchedLog,
  type Voucher,
} from "@crosstalk/protocol"
import * as z from "zod"
import { tryWrite } from "./client-log.ts"
import { HOME_FORMAT, jsonFilesIn, readJson, writeJson } from "./files.ts"
import { homePath } from "./home.ts"

const LogFile = z.object({
  format: z.literal(HOME_FORMAT),
  entries: z.array(LogEntry),
  vouchers: z.record(z.string(), z.string()).default({}),
  grant: Sealed.optional(),
})
const KnownSession = z.object({
  name: SessionName,
  live: z.boolean(),
  role: z.string().optional(),
  project: z.string().optional(),
})
export type KnownSession = z.infer<typeof KnownSession>
const SessionsFile = z.object({ format: z.literal(HOME_FORMAT), sessions: z.array(KnownSession) })

export const REFETCH = "Delete it, and it will be fetched from the relay again."

export interface StoredLog {
  entries: readonly string[]
  /** By the entry's hash. */
  vouchers: Record<Hash, Voucher>
  /** A peer's presence grant, so that mail can be routed while the relay is away. */
  grant?: string
}

/** Verified logs, one file each. One that cannot be written is fetched and verified again by the next process. */
export class LogFiles {
  readonly #home: string
  readonly #folder: string

  constructor(home: string, kind: "people" | "rooms") {
    this.#home = home
    this.#folder = homePath(home, kind)
  }

  ids(): Hash[] {
    return jsonFilesIn(this.#folder).map((name) => name.replace(".json", ""))
  }

  pathOf(id: Hash): string {
    return join(this.#folder, `${id}.json`)
  }

  read(id: Hash): StoredLog | undefined {
    return readJson(this.pathOf(id), LogFile, REFETCH)
  }

  /** Another process may have stored other entries meanwhile, and none is ever dropped. */
  write(id: Hash, log: StoredLog): void {
    const stored = this.read(id) ?? { entries: [], vouchers: {} }
    const added = entriesNotIn(stored.entries, log.entries)
    const vouchers = { ...stored.vouchers, ...log.vouchers }
    if (added.length === 0 && stored.grant === log.grant && isDeepStrictEqual(stored.vouchers, vouchers)) return
    const file = { entries: [...stored.entries, ...added], vouchers, grant: log.grant }
    tryWrite(this.#home, "store a log", () => writeJson(this.pathOf(id), file))
  }
}

/** For a process that has no later run to keep logs for. Each would cost two syncs of the disk. */
export class UnsavedLogFiles extends LogFiles {
  override write(): void {}
}

/** A log as the relay gives it, in the form in which it is stored. */
export function storedLog({ entries, vouchers }: VouchedLog): StoredLog {
  const pairs = entries.flatMap((entry, index) => (vouchers[index] ? [[entryHash(entry), vouchers[index]]] : []))
  return { entries, vouchers: Object.fromEntries(pairs) }
}

/** Each person's sessions as last seen, so that one can be addressed while the relay is away. */
export class SessionNames {
  readonly #home: string
  readonly #folder: string

  constructor(home: string) {
    this.#home = home
    this.#folder = homePath(home, "sessionNames")
  }

  of(person: PersonId): KnownSession[] {
    return readJson(join(this.#folder, `${person}.json`), SessionsFile, REFETCH)?.sessions ?? []
  }

  remember(person: PersonId, sessions: KnownSession[]): void {
    if (JSON.stringify(this.of(person)) !== JSON.stringify(sessions))
      tryWrite(this.#home, "store session names", () => writeJson(join(this.#folder, `${person}.json`), { sessions }))
  }
}
