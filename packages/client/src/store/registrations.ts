import { utimes } from "node:fs/promises"
import { join } from "node:path"
import { hashOf } from "@crosstalk/protocol"
import * as z from "zod"
import { logged, tryWrite } from "./client-log.ts"
import { HOME_FORMAT, readJson, writeJson } from "./files.ts"
import { homePath } from "./home.ts"

export interface Registration {
  name?: string
  role?: string
  project?: string
}

const RegistrationFile = z.object({
  format: z.literal(HOME_FORMAT),
  name: z.string().optional(),
  role: z.string().optional(),
  project: z.string().optional(),
})

/** What each of the host's conversations registered as, so that resuming one brings its name back. */
export class Registrations {
  readonly #home: string
  readonly #folder: string

  constructor(home: string) {
    this.#home = home
    this.#folder = homePath(home, "registrations")
  }

  of(conversation: string): Registration | undefined {
    const path = this.#fileOf(conversation)
    const registration = readJson(path, RegistrationFile, "Delete it.")
    // Pruning goes by the file's time, and spares a conversation that is still resumed.
    if (registration) utimes(path, new Date(), new Date()).catch(logged(this.#home, "renew a registration"))
    return registration
  }

  keep(conversation: string, { name, role, project }: Registration): void {
    tryWrite(this.#home, "store a registration", () => writeJson(this.#fileOf(conversation), { name, role, project }))
  }

  #fileOf(conversation: string): string {
    return join(this.#folder, `${hashOf(conversation)}.json`)
  }
}
