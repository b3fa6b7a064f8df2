import type { Hash, PersonLog, SessionName } from "@crosstalk/protocol"
import type { KnownSession } from "../store/contact-files.ts"

export interface Destination {
  people: PersonLog[]
  session?: SessionName
  room?: Hash
  /** Our own sessions. With none in the list, any one of them may have it. */
  own?: KnownSession[]
  /** It concerns a leaver, to whom nothing may be sealed. So it goes to this person alone, and to none of their sessions. */
  unheard?: boolean
  /** Members who are left out because their logs have forked. */
  forked?: string[]
  /** For a message to several people by name: each one's own destination. */
  several?: Destination[]
  /** As it resolved: `marie`, `marie/api`, `marie/api,li` or `#beta`. */
  address: string
}
