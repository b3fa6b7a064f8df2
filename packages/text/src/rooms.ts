import type { Fence, RoomView } from "@crosstalk/client"
import { plural } from "@crosstalk/client"

export function showRooms(rooms: RoomView[], fence: Fence): string {
  if (rooms.length === 0) return "No rooms, and no invitations. `crosstalk room create NAME` makes one."
  return [...fence.caution, fence.quote(rooms.map(roomLine).join("\n"))].join("\n")
}

/** What someone agrees to by joining. */
export function termsOf({ name, team }: { name: string; team: boolean }): string {
  return team
    ? `#${name} is a team room: all its members, now and later, become your peers. They see your sessions, and can ask you, write to you and hand you work. Only its admin invites.`
    : `Any member of #${name} can invite others and post to it. Those whom you have not paired with can reach you only through the room.`
}

function roomLine({ address, team, pending, invitedBy, admin, members, strangers, invited }: RoomView): string {
  const kind = team ? "team room" : "room"
  if (pending)
    return `${address}: pending. ${invitedBy} invites you to this ${kind} of ${plural(members.length, "member")}; only the user can accept`
  const marks = (handle: string): string =>
    [handle === admin && "admin", strangers.includes(handle) && "stranger"].filter(Boolean).join(", ")
  const roster = members.map((handle) => (marks(handle) ? `${handle} (${marks(handle)})` : handle)).join(", ")
  return `${address}: ${kind} of ${members.length}: ${roster}${invited.length > 0 ? `; invited: ${invited.join(", ")}` : ""}`
}

/** The one question by which an invitation is put to a human, wherever that is. */
export function joinRoomQuestion(room: RoomView): string {
  return `Join ${room.address}, to which ${room.invitedBy} invites you?\n${termsOf(room)}`
}
