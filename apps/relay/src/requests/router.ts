import { setImmediate as nextTurn } from "node:timers/promises"
import {
  type GuestRequest,
  guestRequests,
  type MemberRequest,
  Refused,
  type RequestType,
  requests,
} from "@crosstalk/protocol"
import pLimit from "p-limit"
import type { Metrics } from "../operations/metrics.ts"
import type { Answer } from "../socket/connection.ts"
import type { GuestHandlers, MemberHandlers } from "./handlers.ts"

/**
 * After a restart every client logs in at once. Served concurrently, they would all time out half way and retry. With
 * this limit, logged-in clients finish their setup, and a client that times out in the queue has cost almost nothing.
 */
const GUESTS_AT_ONCE = 32

/** Parses each request once, checks that its caller may make it, and hands it to its feature. */
export function answerRequests(
  guest: GuestHandlers<GuestRequest>,
  member: MemberHandlers<MemberRequest>,
  metrics: Metrics,
): Answer {
  const limitGuests = pLimit(GUESTS_AT_ONCE)
  const answer: Answer = async (connection, type, input) => {
    const caller = Object.hasOwn(guestRequests, type) ? undefined : connection.member
    if (!caller && !Object.hasOwn(guestRequests, type)) throw new Refused({ code: "login_required" })
    const { data, error } = requests[type as RequestType].params.safeParse(input)
    if (error) {
      // A word outside an enum, such as an intent or an outcome, comes from a later release.
      if (error.issues.every(({ code }) => code === "invalid_value")) throw new Refused({ code: "relay_too_old" })
      const field = ["params", ...(error.issues[0]?.path ?? [])].join(".")
      throw new Refused({ code: "malformed_frame", field: field.replace(/[^\w.]/g, "_").slice(0, 64) })
    }
    const handle = (): Promise<unknown> =>
      caller
        ? member[type as MemberRequest](data as never, caller, connection)
        : guest[type as GuestRequest](data as never, connection)
    if (connection.member) return (await handle()) ?? {}
    // The embedded database never yields, so without the pause a queue of logins would shut out every other socket.
    return (await limitGuests(() => (connection.open ? nextTurn().then(handle) : undefined))) ?? {}
  }

  return async (connection, type, input) => {
    if (!Object.hasOwn(requests, type)) throw new Refused({ code: "malformed_frame", field: "type" })
    const started = performance.now()
    try {
      const result = await answer(connection, type, input)
      metrics.answered(type, "ok", started)
      return result
    } catch (error) {
      metrics.answered(type, error instanceof Refused ? error.refusal.code : "failed", started)
      throw error
    }
  }
}
