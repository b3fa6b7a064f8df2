import { badInput, type SessionName, sessionNameFrom, unicodeSlug } from "@crosstalk/protocol"
import type { SessionSettings } from "../base/settings.ts"
import type { Registration } from "../store/registrations.ts"

const MAX_CHARS = 40
const NONE = "none"

/** A session's name, role and project. The environment's values are kept too, since the send rules depend on them. */
export class Profile {
  readonly settings: SessionSettings
  /** Set if someone chose it. */
  name: SessionName | undefined
  role: string | undefined
  project: string | undefined

  constructor(settings: SessionSettings = {}) {
    this.settings = settings
    this.name = settings.name && sessionNameFrom(settings.name)
    this.role = settings.role && label(settings.role, "CROSSTALK_SESSION_ROLE")
    this.project = settings.project && label(settings.project, "CROSSTALK_SESSION_PROJECT")
  }

  /** What the profile would be after registering. */
  registered({ name, role, project }: Registration): Registration {
    const changed = (what: "role" | "project", typed: string | undefined): string | undefined => {
      if (typed === undefined) return this[what]
      const value = label(typed, `The ${what}`)
      if (this.settings[what] && value !== this[what]) {
        throw badInput(
          `The ${what} is set to ${this[what]} by CROSSTALK_SESSION_${what.toUpperCase()}, and only a restart with another value changes it.`,
        )
      }
      return value === NONE ? undefined : value
    }
    if (name !== undefined && label(name, "The name") !== sessionNameFrom(name))
      throw badInput("That name is reserved, since me/all means every session.")
    return {
      name: name === undefined ? this.name : sessionNameFrom(name),
      role: changed("role", role),
      project: changed("project", project),
    }
  }
}

function label(typed: string, what: string): string {
  const value = unicodeSlug(typed)
  if (!value || [...value].length > MAX_CHARS) throw badInput(`${what} needs from 1 to ${MAX_CHARS} letters or digits.`)
  return value
}
