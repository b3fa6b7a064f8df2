import { BellOff, Paperclip } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useMemo } from "preact/hooks"
import type { Row } from "../view.ts"
import type { State } from "./api.ts"
import { isMuted, nameOf, useDesk } from "./desk.ts"
import { useDraft } from "./drafts.ts"
import { plainLine } from "./markdown-tree.ts"
import { Avatar, Badges, Time } from "./parts.tsx"

interface Choosable {
  current: boolean
  choose(): void
}

export function ThreadRow({ row, ...choosable }: { row: Row } & Choosable) {
  const desk = useDesk()
  const { state } = desk
  const { key, party, from, count, outgoing, literal } = row
  const hasDraft = !!useDraft(key).text?.trim()
  const title = useMemo(() => (literal?.title ? row.title : plainLine(row.title)), [row.title])
  const preview = useMemo(() => (literal?.preview ? row.preview : plainLine(row.preview)), [row.preview])
  const isSigned = count > 1 || party.startsWith("#")
  return (
    <RowButton party={party} {...choosable}>
      <span class="top">
        <b>
          {!isSigned && outgoing && "To "}
          <bdi>{nameOf(state, party)}</bdi>
        </b>
        {count > 1 && <small>{count.toLocaleString("en")}</small>}
        {row.attached && <Paperclip size={12} role="img" aria-label="Has attachments" />}
        {(isMuted(desk, party) || isMuted(desk, from)) && <BellOff size={12} role="img" aria-label="Muted" />}
        <Time at={row.time} />
        {row.unread && <span class="dot" role="img" aria-label="Unread" />}
      </span>
      <span class="title" dir="auto">
        {title || "No text"}
      </span>
      <span class="bottom">
        {hasDraft && <span class="badge caution">Draft</span>}
        <Badges marks={row.marks} />
        {(preview || isSigned) && (
          <small class="preview" dir={isSigned ? undefined : "auto"}>
            {isSigned && <bdi>{nameOf(state, from)}</bdi>}
            {isSigned && preview && ": "}
            {isSigned ? <bdi>{preview}</bdi> : preview}
          </small>
        )}
      </span>
    </RowButton>
  )
}

export function InvitationRow({ room, ...choosable }: { room: State["rooms"][number] } & Choosable) {
  const { state } = useDesk()
  return (
    <RowButton party={room.address} {...choosable}>
      <span class="top">
        <b>{room.address}</b>
      </span>
      <span class="title">
        <bdi>{nameOf(state, room.invitedBy ?? "")}</bdi> invites you to this {room.team ? "team room" : "room"}
      </span>
      <span class="bottom">
        <span class="badge question">Invitation</span>
      </span>
    </RowButton>
  )
}

function RowButton({ party, current, choose, children }: { party: string; children: ComponentChildren } & Choosable) {
  return (
    <button type="button" class="row" aria-current={current} onClick={choose}>
      <Avatar handle={party} />
      <span class="summary">{children}</span>
    </button>
  )
}
