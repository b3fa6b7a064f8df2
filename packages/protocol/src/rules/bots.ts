import type { Bot } from "../logs/person.ts"
import type { Envelope } from "../wire/message.ts"

/** All that a bot may send is a plain message within its own room. The relay checks this, and so does each receiver. */
export function botMaySend(
  bot: Bot,
  { kind, outcome, replyTo, room }: Pick<Envelope, "kind" | "outcome" | "replyTo" | "room">,
): boolean {
  return kind === "message" && !outcome && !replyTo && room?.id === bot.room
}
