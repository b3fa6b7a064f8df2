import { ArrowLeft, CheckCheck, Users } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useEffect, useRef, useState } from "preact/hooks"
import type { MessageView } from "../view.ts"
import { call } from "./api.ts"
import { MuteButton } from "./attention.tsx"
import { Composer } from "./composer.tsx"
import { nameOf, useDesk } from "./desk.ts"
import { MessageCard } from "./message.tsx"
import { Empty } from "./parts.tsx"
import { type Room, type Thread, threadsOf } from "./threads.ts"

export function ThreadReader({ thread: listed, back }: { thread: Thread; back(): void }) {
  const { state, frozen, act } = useDesk()
  const [earlier, setEarlier] = useState<MessageView[]>([])
  const scroller = useRef<HTMLDivElement>(null)
  const thread = threadsOf([...earlier, ...listed.messages]).find(({ key }) => key === listed.key) ?? listed
  const { party, messages, last } = thread
  const unread = messages.filter((message) => message.unread).map(({ id }) => id)
  const localTime = state.peers.find(({ handle }) => handle === party)?.localTime

  // The list holds only recent mail, and a thread may have begun before that.
  useEffect(() => {
    if (state.more)
      call("thread", { id: last.id }).then(
        (found) => setEarlier(found.messages),
        // The thread shows what is already loaded, and the page's banner says if the relay is away.
        () => {},
      )
  }, [state.more, last.id])
  useEffect(() => {
    if (messages.length > 1) scroller.current?.lastElementChild?.scrollIntoView({ block: "nearest" })
  }, [messages.length])

  const about = [
    nameOf(state, party),
    localTime && `${localTime} there`,
    unread.length > 0 && "still unread for your agent",
  ]
  return (
    <>
      <Heading title={thread.title} about={about.filter(Boolean).join(" · ")} back={back}>
        {unread.length > 0 && (
          <button type="button" id="mark-read" disabled={frozen} onClick={() => act("markRead", { ids: unread })}>
            <CheckCheck size={14} /> Mark read
          </button>
        )}
        {party !== "me" && <MuteButton who={party} />}
      </Heading>
      <div class="messages" ref={scroller}>
        {messages.map((message) => (
          <MessageCard key={message.id} message={message} />
        ))}
      </div>
      <Composer thread={thread} />
    </>
  )
}

export function InvitationReader({ room, back }: { room: Room; back(): void }) {
  const { state, frozen, act } = useDesk()
  const respond = (accept: boolean) => () => act("invitation", { room: room.address, accept })
  return (
    <>
      <Heading title={`Invitation to ${room.address}`} about={room.team ? "Team room" : "Room"} back={back} />
      <Empty icon={Users} title={`${nameOf(state, room.invitedBy ?? "")} invites you to ${room.address}`}>
        <p>{room.terms}</p>
        <p>Members: {room.members.join(", ")}</p>
        <div class="actions">
          <button type="button" disabled={frozen} onClick={respond(false)}>
            Decline
          </button>
          <button type="button" class="primary" disabled={frozen} onClick={respond(true)}>
            Accept
          </button>
        </div>
      </Empty>
    </>
  )
}

function Heading(props: { title: string; about: string; back(): void; children?: ComponentChildren }) {
  return (
    <header class="heading">
      <button type="button" class="quiet back" aria-label="Back to the list" onClick={props.back}>
        <ArrowLeft size={18} />
      </button>
      <hgroup>
        <h2>{props.title}</h2>
        <small>{props.about}</small>
      </hgroup>
      {props.children}
    </header>
  )
}
