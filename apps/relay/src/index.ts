export type { Database } from "./database/database.ts"
export { openDatabase } from "./database/open.ts"
export { type Relay, type RelayOptions, startRelay } from "./relay.ts"
export { type RelayFlags, type RelaySettings, relaySettings } from "./settings.ts"
