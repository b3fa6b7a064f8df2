import { botMaySend, Envelope, Refused, type RequestType } from "@crosstalk/protocol"
import type { Orm } from "../database/database.ts"
import { requireActiveBot } from "../identity/bots.ts"
import type { Answer } from "../socket/connection.ts"

/** Enough to learn its room's keys and to send. Any request that is added later is closed to bots. */
const OPEN_TO_BOTS: string[] = ["contacts", "slice.put", "send"] satisfies RequestType[]

export function confiningBots(orm: Orm, answer: Answer): Answer {
  return (connection, type, params) => {
    const { bot, person = "" } = connection.member ?? {}
    if (!bot) return answer(connection, type, params)
    const envelope = type === "send" ? Envelope.safeParse(params).data : undefined
    if (!OPEN_TO_BOTS.includes(type) || (envelope && !botMaySend(bot, envelope)))
      return Promise.reject(new Refused({ code: "bot_forbidden" }))
    return requireActiveBot(orm, person).then(() => answer(connection, type, params))
  }
}
