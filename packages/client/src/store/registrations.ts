import { join } from "node:path"
import { hashOf } from "@crosstalk/protocol"
import * as z from "zod"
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
  readonly #folder: string

  constructor(home: string) {
    this.#folder = homePath(home, "registrations")
  }

  of(conversation: string): Registration | undefined {
    return readJson(this.#fileOf(conversation), RegistrationFile, "Delete it.")
  }

  keep(conversation: string, { name, role, project }: Registration): void {
    writeJson(this.#fileOf(conversation), { name, role, project })
  }

  #fileOf(conversation: string): string {
    return join(this.#folder, `${hashOf(conversation)}.json`)
  }
}
