import { join } from "node:path"
import { LogEntry, type PersonId, Sealed, SessionName } from "@crosstalk/protocol"
import * as z from "zod"
import { HOME_FORMAT, jsonFilesIn, readJson, writeJson } from "./files.ts"

const ContactFile = z.object({ format: z.literal(HOME_FORMAT), entries: z.array(LogEntry), grant: Sealed.optional() })
const SessionsFile = z.object({ format: z.literal(HOME_FORMAT), names: z.array(SessionName) })

export const REFETCH = "Delete it, and it will be fetched from the relay again."

export interface StoredContact {
  entries: readonly string[]
  grant?: string
}

/** Verified logs, and what else is needed to address a peer while the relay is away. */
export class ContactFiles {
  readonly #home: string

  constructor(home: string) {
    this.#home = home
  }

  people(): PersonId[] {
    return jsonFilesIn(join(this.#home, "people")).map((name) => name.replace(".json", ""))
  }

  pathOf(person: PersonId): string {
    return join(this.#home, "people", `${person}.json`)
  }

  read(person: PersonId): StoredContact | undefined {
    return readJson(this.pathOf(person), ContactFile, REFETCH)
  }

  /** Another process may have stored a longer log meanwhile, and a log never gets shorter. */
  write(person: PersonId, contact: StoredContact): void {
    const stored = this.read(person)
    const ahead = contact.entries.length - (stored?.entries.length ?? 0)
    if (ahead > 0 || (ahead === 0 && stored?.grant !== contact.grant)) writeJson(this.pathOf(person), contact)
  }

  sessionNames(person: PersonId): SessionName[] {
    return readJson(this.#sessionsPath(person), SessionsFile, REFETCH)?.names ?? []
  }

  rememberSessionNames(person: PersonId, names: SessionName[]): void {
    if (this.sessionNames(person).join() !== names.join()) writeJson(this.#sessionsPath(person), { names })
  }

  #sessionsPath(person: PersonId): string {
    return join(this.#home, "session-names", `${person}.json`)
  }
}
