import type { RoomView } from "@crosstalk/client"
import { plural } from "@crosstalk/client"
import type { Fence } from "./fence.ts"

export function showRooms(rooms: RoomView[], fence: Fence): string {
  if (rooms.length === 0) return "No rooms, and no invitations. `crosstalk room create NAME` makes one."
  return [...fence.caution, fence.quote(rooms.map(roomLine).join("\n"))].join("\n")
}

/** What someone agrees to by joining. */
export function termsOf({ name, team, continues }: Pick<RoomView, "name" | "team" | "continues">): string {
  const move = continues
    ? ` It replaces ${continues}, which has no admin left. You leave that once you have no open handoff in it.`
    : ""
  const terms = team
    ? `#${name} is a team room: all its members, now and later, become your peers. They see your sessions, and can ask you, write to you and hand you work. Only its admin invites.`
    : `Any member of #${name} can invite others and post to it. Those whom you have not paired with can reach you only through the room.`
  return terms + move
}

function roomLine(room: RoomView): string {
  const { name, address, team, pending, invitedBy, admins, orphaned, continues, members, strangers, invited } = room
  const kind = team ? "team room" : "room"
  if (pending)
    return `${address}: pending. ${invitedBy} invites you to this ${kind} of ${plural(members.length, "member")}${continues ? `, in place of ${continues}` : ""}; only the user can accept`
  const marks = (handle: string): string =>
    [admins.includes(handle) && "admin", strangers.includes(handle) && "stranger"].filter(Boolean).join(", ")
  const roster = members.map((handle) => (marks(handle) ? `${handle} (${marks(handle)})` : handle)).join(", ")
  return [
    `${address}: ${kind} of ${members.length}: ${roster}`,
    invited.length > 0 && `invited: ${invited.join(", ")}`,
    continues && `replaces ${continues}`,
    orphaned && `no admin is left on the relay, see \`crosstalk room continue ${name}\``,
  ]
    .filter(Boolean)
    .join("; ")
}

/** The one question by which an invitation is put to a human, wherever that is. */
export function joinRoomQuestion(room: RoomView): string {
  return `Join ${room.address}, to which ${room.invitedBy} invites you?\n${termsOf(room)}`
}
