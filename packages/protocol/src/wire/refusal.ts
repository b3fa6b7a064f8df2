import * as z from "zod"
import { Handle } from "../base/names.ts"
import { type NeedsUpgrade, Word } from "./versions.ts"

const bare = <Code extends string>(code: Code) => z.object({ code: z.literal(code) })

/** What a relay may answer. An explanation reaches a model outside any fence, so it quotes no free text from these. */
export const RelayRefusal = z.discriminatedUnion("code", [
  bare("malformed_frame").extend({ field: z.string().regex(/^[\w.]{0,64}$/) }),
  bare("version_mismatch").extend({ upgrade: z.enum(["client", "relay"]) }),
  bare("relay_too_old"),
  bare("login_required"),
  bare("bad_signature"),
  bare("origin_not_allowed"),
  bare("unknown_device"),
  bare("device_removed"),
  bare("link_unknown"),
  bare("link_used"),
  bare("link_expired"),
  bare("link_revoked"),
  bare("phrase_unknown"),
  bare("phrase_ended"),
  bare("handle_taken").extend({ handle: Handle }),
  bare("bad_log_entry"),
  bare("stale_head"),
  bare("stale_key"),
  bare("not_peer"),
  bare("not_member"),
  bare("id_taken"),
  bare("too_fast").extend({ retryAfterMs: z.int() }),
  bare("storage_full").extend({ limitMib: z.int() }),
  bare("not_admin"),
  bare("unknown_person"),
  bare("own_removal"),
  bare("person_removed"),
  bare("bot_forbidden"),
  bare("bot_ended"),
  bare("quota_full"),
  bare("code_unknown"),
  bare("code_expired"),
  bare("too_many").extend({
    what: z.enum([
      "codes",
      "open links",
      "rooms",
      "log entries",
      "connections",
      "connections from one address",
      "permission prompts",
      "waiting asks",
      "backups",
    ]),
    limit: z.int(),
  }),
  bare("slice_missing"),
  bare("item_moved"),
  bare("unknown_message"),
  bare("session_name_taken"),
  bare("rate_limited").extend({ perMinute: z.int(), retryAfterMs: z.int() }),
  bare("relay_unavailable"),
])
export type RelayRefusal = z.infer<typeof RelayRefusal>

/** The codes of failures that are worded where they happen. Programs match on them, so none is ever renamed. */
export const FAILURE_CODES = [
  "bad_input",
  "not_agreed",
  "send_rule",
  "git_failed",
  "network_failed",
  "program_failed",
  "file_failed",
  "database_failed",
  "partly_done",
] as const

interface Failure {
  code: (typeof FAILURE_CODES)[number]
  problem: string
  /** A peer's words, which may be shown only inside a fence. */
  quoted?: string
}

/** What a client finds out by itself. */
type LocalRefusal =
  | { code: "no_identity"; home: string }
  | { code: "already_joined"; handle: Handle; relay: string; home: string }
  | { code: "damaged_file"; path: string; remedy: string }
  /** `step` and `remedy` are set if the failure shows more than that the relay is away. */
  | { code: "unreachable"; relay: string; cause: string; step?: "proxy" | "tls" | "http"; remedy?: string }
  | { code: "wrong_relay"; relay: string }
  | ({ code: "upgrade_needed"; what: string } & NeedsUpgrade)
  | { code: "unknown_refusal"; name: string; final: boolean }
  | { code: "link_malformed" }
  | { code: "link_mismatch" }
  | { code: "phrase_mismatch" }
  | { code: "name_needed" }
  | { code: "slice_damaged" }
  | { code: "code_wrong" }
  | { code: "stranger"; handle: Handle }
  | { code: "unknown_room"; among: "joined" | "pending"; known: string[] }
  | { code: "invitation_pending"; room: string }
  | { code: "unknown_session"; handle: Handle; quoted?: string }
  | { code: "log_forked"; name: string }
  | { code: "key_exposed"; name: string }
  /** `typed` says which of several addresses. `meant` has the rooms, sessions or people of that very name. */
  | { code: "unknown_address"; known: string[]; typed?: string; meant?: string[]; email?: string }
  | { code: "ambiguous_address"; candidates: string[]; email?: string }
  | { code: "too_large"; what: string; size: number; limit: number; unit: "bytes" | "characters" }
  | { code: "secret_found"; findings: string[] }
  | Failure

export type Refusal = RelayRefusal | LocalRefusal

/** Its `message` is for a stack trace. `explain`, in the text package, words it for people and models. */
export class Refused extends Error {
  override readonly name = "Refused"
  readonly refusal: Refusal

  constructor(refusal: Refusal, options?: ErrorOptions) {
    super("problem" in refusal ? refusal.problem : refusal.code, options)
    this.refusal = refusal
  }
}

export function isRefused(error: unknown, ...codes: Refusal["code"][]): error is Refused {
  return error instanceof Refused && codes.includes(error.refusal.code)
}

/** Reads the refusal in a reply, which may come from a newer relay. */
export function refusalIn({ refusal, final = false }: { refusal?: unknown; final?: boolean }): Refusal {
  const name = z.object({ code: Word }).safeParse(refusal).data?.code ?? "unnamed"
  return RelayRefusal.safeParse(refusal).data ?? { code: "unknown_refusal", name, final }
}

const FINAL: Refusal["code"][] = [
  "malformed_frame",
  "relay_too_old",
  "bad_signature",
  "link_unknown",
  "link_used",
  "link_expired",
  "link_revoked",
  "phrase_unknown",
  "phrase_ended",
  "handle_taken",
  "bad_log_entry",
  "stale_key",
  "not_peer",
  "not_member",
  "id_taken",
  "storage_full",
  "not_admin",
  "unknown_person",
  "own_removal",
  "bot_forbidden",
  "bot_ended",
  "quota_full",
  "code_unknown",
  "code_expired",
  "slice_missing",
  "item_moved",
  "unknown_message",
  "log_forked",
]

/** Whether the request itself is refused, so that retrying is pointless. Other refusals concern the moment or the login. */
export function isFinal(refusal: Refusal): boolean {
  return refusal.code === "unknown_refusal" ? refusal.final : FINAL.includes(refusal.code)
}

export function failure(
  code: Failure["code"],
  problem: string,
  { quoted, ...options }: ErrorOptions & Pick<Failure, "quoted"> = {},
): Refused {
  return new Refused({ code, problem, quoted }, options)
}

export function badInput(problem: string): Refused {
  return failure("bad_input", problem)
}

export function checkSize(what: string, size: number, limit: number, unit: "bytes" | "characters"): void {
  if (size > limit) throw new Refused({ code: "too_large", what, size, limit, unit })
}
