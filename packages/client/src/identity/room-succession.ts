import type { PersonId, Room, RoomChange, RoomLog } from "@crosstalk/protocol"
import type { LogBook } from "./log-book.ts"

/**
 * The room that `room` continues, while we are still in that. Only an invitation says that one room replaces another,
 * so a room that we joined by a link replaces none.
 */
export function predecessorOf(
  { rooms, self }: { rooms: LogBook<RoomChange, Room>; self: PersonId },
  { state }: RoomLog,
): RoomLog | undefined {
  const old = state.continues ? rooms.get(state.continues) : undefined
  if (!old?.state.members.has(self) || old.state.name !== state.name) return undefined
  return [...state.links.values()].some(({ joined }) => joined.has(self)) ? undefined : old
}

/** Whether every admin was removed from the relay. That is only the relay's word. */
export function isOrphaned(people: { isBarred(person: PersonId): boolean }, { state }: RoomLog): boolean {
  return [...state.admins].every((admin) => people.isBarred(admin))
}
