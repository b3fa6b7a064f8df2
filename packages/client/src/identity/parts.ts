import type { News } from "../base/news.ts"
import type { Connection } from "../connection/connection.ts"
import type { Membership } from "../store/device.ts"
import type { AttentionRules } from "./attention-rules.ts"
import type { Contacts } from "./contacts.ts"
import type { PresenceKeys } from "./presence-keys.ts"
import type { Trust } from "./trust.ts"

/** This person's identity, contacts and connection. A function takes only the parts that it uses. */
export interface IdentityParts {
  readonly home: string
  /** As of the last dial, since a relay can move. */
  readonly membership: Membership
  readonly connection: Connection
  readonly contacts: Contacts
  readonly presenceKeys: PresenceKeys
  readonly attention: AttentionRules
  readonly trust: Trust
  /** Gives the human a line of news. */
  tell(news: News): void
}
