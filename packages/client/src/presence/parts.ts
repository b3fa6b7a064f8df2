import type { Workspace } from "../git/workspace.ts"
import type { IdentityParts } from "../identity/parts.ts"
import type { SessionNames } from "../store/contact-files.ts"
import type { Profile } from "./profile.ts"

/** Adds where this process works, and what it and other sessions are called. */
export interface PresenceParts extends IdentityParts {
  readonly workspace: Workspace
  readonly profile: Profile
  readonly sessionNames: SessionNames
}
