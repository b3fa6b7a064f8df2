import { activeBots, botMaySend, type Message, type PersonLog, type RoomLog } from "@crosstalk/protocol"

interface Logs {
  get(person: string): PersonLog | undefined
}

/** Whether the room's log lists this bot as its own log describes it, now or earlier. */
function isListed({ id, state: { bot } }: PersonLog, room: RoomLog | undefined): boolean {
  return bot !== undefined && room?.id === bot.room && room.state.bots.get(id)?.maker === bot.maker
}

export function botsIn(logs: Logs, room: RoomLog): PersonLog[] {
  return activeBots(room.state)
    .flatMap((id) => logs.get(id) ?? [])
    .filter((log) => isListed(log, room))
}

/** A bot's powers, checked from signed logs, whatever the relay let through. */
export function isBotsPost(sender: PersonLog, room: RoomLog | undefined, message: Message): boolean {
  const { bot } = sender.state
  const { handoff, decision, standIn } = message.content
  return bot !== undefined && isListed(sender, room) && botMaySend(bot, message) && !handoff && !decision && !standIn
}
