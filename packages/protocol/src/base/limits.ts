export const KIB = 1024
export const MIB = 1024 * KIB

export const SECOND_MS = 1000
export const MINUTE_MS = 60 * SECOND_MS
export const HOUR_MS = 60 * MINUTE_MS
export const DAY_MS = 24 * HOUR_MS

export const MAX_TEXT_BYTES = 64 * KIB
/** Fits the longest text with every character escaped, encoded twice, and sealed to a full room. */
export const MAX_FRAME_BYTES = MIB
export const MAX_SLICES = 16
export const MAX_SLICE_BYTES = 8 * MIB
/** Small enough that other frames on the socket are not kept waiting behind it. */
export const SLICE_CHUNK_BYTES = 256 * KIB
/** The cipher adds a few bytes, and with them perhaps a chunk. */
export const MAX_SLICE_CHUNKS = MAX_SLICE_BYTES / SLICE_CHUNK_BYTES + 1
export const MAX_SLICE_FILES = 256
export const MAX_LABEL_CHARS = 200
/** The commit addresses of one person. */
export const MAX_EMAILS = 32
export const MAX_ROOM_MEMBERS = 200
export const MAX_RECIPIENTS = MAX_ROOM_MEMBERS
export const MAX_TOOL_RESULT_CHARS = 40_000
/** The most deliveries that one frame carries or names. */
export const MAX_PAGE_DELIVERIES = 256
export const MAX_RECEIPTS = 100
export const MAX_LOG_ENTRY_CHARS = 20 * KIB
/** How many branches of a log one entry can join, or one post can name. */
export const MAX_TIPS = 16

export const MAX_HANDED_BACK_ENTRIES = 40
/** The latest removals and promotions that a client shows to the relay at each login. */
export const MAX_KEPT_RULINGS = 200
/** The same, of messages that were unsent. */
export const MAX_KEPT_UNSENDINGS = 50
export const MAX_PERSON_LOG_ENTRIES = 5000
export const MAX_ROOMS_PER_PERSON = 200
export const MAX_OPEN_LINKS = 200
/** How long a sender keeps acknowledged mail, to send it again if the relay is restored from a backup. */
export const SENT_KEPT_MS = 7 * DAY_MS

export const DEFAULT_RETENTION_DAYS = 90
export const DEFAULT_SENDS_PER_MINUTE = 120
/** From one sender to one person. */
export const MAX_UNREAD_MESSAGES = 10_000
export const MAX_UNREAD_BYTES = 512 * MIB
export const BLOCKING_PER_HOUR = 10
export const DEFAULT_NOTICES_PER_HOUR = 40
export const STRANGER_NOTICES_PER_HOUR = 5
export const DEFAULT_EXCHANGES = 8
export const OWN_SESSION_EXCHANGES = 100

export const CODE_LIFETIME_MS = 10 * MINUTE_MS
export const DEFAULT_LINK_DAYS = 7
export const MAX_LINK_DAYS = 365
export const MAX_LINK_USES = 200

export const HEARTBEAT_MS = 25 * SECOND_MS
/** A link that is silent for this many heartbeats is cut, and its session's lease ends. */
export const DEAD_AFTER_HEARTBEATS = 2.4
export const MAX_RECONNECT_DELAY_MS = 10 * SECOND_MS
/** How long mail waits for the session that it names before any session may have it. */
export const NAMED_MAIL_WAIT_MS = DAY_MS
export const SESSION_ADDRESS_KEPT_MS = 7 * DAY_MS
