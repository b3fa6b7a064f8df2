import { Paperclip } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { nameOf, useDesk } from "./desk.ts"
import { Avatar, Badges, Time } from "./parts.tsx"
import { lineOf, type Room, type Thread } from "./threads.ts"

interface Choosable {
  current: boolean
  choose(): void
}

export function ThreadRow({ thread, ...row }: { thread: Thread } & Choosable) {
  const { state } = useDesk()
  const { party, title, messages, last, lead, unread } = thread
  const alone = messages.length === 1
  const line = lineOf(last, alone && !last.threadName ? 1 : 0)
  const signed = !alone || party.startsWith("#")
  return (
    <Row party={party} {...row}>
      <span class="top">
        <b>{alone && last.own ? `To ${nameOf(state, party)}` : nameOf(state, party)}</b>
        {!alone && <small>{messages.length}</small>}
        <Badges message={lead} />
        {messages.some(({ slices }) => slices.length > 0) && <Paperclip size={12} />}
        <Time at={last.at} />
        {unread && <span class="dot" role="img" aria-label="Unread" />}
      </span>
      <span class="title">{title}</span>
      {line && <small class="preview">{signed ? `${nameOf(state, last.from)}: ${line}` : line}</small>}
    </Row>
  )
}

export function InvitationRow({ room, ...row }: { room: Room } & Choosable) {
  const { state } = useDesk()
  return (
    <Row party={room.address} {...row}>
      <span class="top">
        <b>{room.address}</b>
        <span class="badge question">Invitation</span>
      </span>
      <span class="title">
        {nameOf(state, room.invitedBy ?? "")} invites you to this {room.team ? "team room" : "room"}
      </span>
    </Row>
  )
}

function Row({ party, current, choose, children }: { party: string; children: ComponentChildren } & Choosable) {
  return (
    <button type="button" class="row" aria-current={current} onClick={choose}>
      <Avatar handle={party} />
      <span class="summary">{children}</span>
    </button>
  )
}
