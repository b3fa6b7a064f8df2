import { ArrowDown, ArrowLeft, CheckCheck, MailX, Users } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useLayoutEffect, useState } from "preact/hooks"
import type { Target } from "../view.ts"
import { type State, useLive } from "./api.ts"
import { MuteButton } from "./attention.tsx"
import { Composer } from "./composer.tsx"
import { isMuted, nameOf, useDesk } from "./desk.ts"
import { draftOf } from "./drafts.ts"
import { useKeys } from "./keys.tsx"
import { plainLine } from "./markdown-tree.ts"
import { MessageCard } from "./message.tsx"
import { Empty } from "./parts.tsx"
import { spotLeftIn, useScrolling } from "./scrolling.ts"
import { count, timeIn } from "./words.ts"

/** How many messages are loaded on each side of where a thread opens, and then at each click. */
const STEP = 100
const MAX_TITLE_CHARS = 200

export function ThreadReader({ target, matches, back }: { target: Target; matches: string[]; back(): void }) {
  const desk = useDesk()
  const { state, now, offline, act } = desk
  const { key } = target
  const spotKey = `${key} ${target.at ?? ""}`
  const [start] = useState(() => spotLeftIn(spotKey) ?? (target.at ? { id: target.at } : undefined))
  const [span, setSpan] = useState({ at: start?.id, before: STEP, after: STEP })
  const { data, failure } = useLive("thread", { key, ...span })
  const thread = data?.thread
  const ids = thread?.messages.filter(({ from }) => from === state.me.handle).map(({ id }) => id) ?? []
  const { data: receipts } = useLive("receipts", ids.length > 0 ? { ids } : undefined)
  const lastId = thread?.messages.at(-1)?.id
  const { pane, hasMoreBelow, goTo } = useScrolling(spotKey, start, lastId, matches)

  const jumpTo = (id: string | undefined): void => {
    if (!id) return
    goTo(id)
    setSpan({ ...span, at: id })
  }
  // The server's anchor is pinned, or it would move when its message is read or answered.
  useLayoutEffect(() => {
    if (!span.at) jumpTo(thread?.anchor)
  })
  const markRead = () =>
    thread && thread.unread > 0 && !offline && act("markRead", { conversation: key, upTo: thread.upTo })
  useKeys({ e: markRead })

  if (!thread)
    return (
      <>
        <Heading title={data || failure ? "No thread" : "Opening…"} about="" back={back} />
        {(data || failure) && (
          <Empty icon={MailX} title="There is nothing to show">
            <p>{failure ?? "Its messages were unsent or have expired, or are still to be copied to this machine."}</p>
            {draftOf(key).text && (
              <textarea readOnly dir="auto" rows={6} aria-label="What you had written" value={draftOf(key).text} />
            )}
          </Empty>
        )}
      </>
    )

  const { party, messages, earlier, later, unread } = thread
  const peer = state.peers?.find(({ handle }) => handle === party)
  const canMute = peer || isMuted(desk, party) || state.rooms.some((room) => room.address === party && !room.pending)
  const about = [
    nameOf(state, party),
    peer?.timeZone && `${timeIn(peer.timeZone, now, "short")} there`,
    party.startsWith("#") && !thread.replyTo && "you are not in this room",
    unread > 0 && "still unread for your agent",
  ]
  const showEarlier = (): void => {
    // With the button out of sight, the browser keeps the first message in place as others come above it.
    pane.ref.current?.querySelector(".message")?.scrollIntoView()
    setSpan({ ...span, before: span.before + STEP })
  }
  const title =
    thread.name ?? (plainLine(thread.opening.trim().slice(0, MAX_TITLE_CHARS).split("\n")[0] ?? "") || "No text")

  return (
    <>
      <Heading title={title} about={about.filter(Boolean).join(" · ")} back={back}>
        {unread > 0 && (
          <button type="button" disabled={offline} onClick={markRead}>
            <CheckCheck size={14} /> <span class="label">Mark read</span>
          </button>
        )}
        {canMute && <MuteButton who={party} />}
      </Heading>
      <section
        class="messages"
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It takes the focus so that the keyboard can scroll it.
        tabIndex={0}
        {...pane}
      >
        {earlier > 0 && (
          <button type="button" class="quiet more gap" onClick={showEarlier}>
            {count(earlier, "earlier message")}
          </button>
        )}
        {messages.map((message) => (
          <MessageCard key={message.id} message={message} recipients={receipts?.[message.id]} />
        ))}
        {later > 0 && (
          <button type="button" class="quiet more gap" onClick={() => setSpan({ ...span, after: span.after + STEP })}>
            {count(later, "later message")}
          </button>
        )}
      </section>
      {hasMoreBelow && later === 0 && (
        <div class="below">
          <button type="button" class="primary" onClick={() => jumpTo(lastId)}>
            <ArrowDown size={14} /> More below
          </button>
        </div>
      )}
      <Composer threadKey={key} thread={thread} onSent={({ sent }) => sent?.key === key && jumpTo(sent.at)} />
    </>
  )
}

export function InvitationReader({ room, back }: { room: State["rooms"][number]; back(): void }) {
  const { state, offline, act } = useDesk()
  const respond = (accept: boolean) => () => act("invitation", { room: room.address, accept })
  return (
    <>
      <Heading title={`Invitation to ${room.address}`} about={room.team ? "Team room" : "Room"} back={back} />
      <Empty icon={Users} title={`${nameOf(state, room.invitedBy ?? "")} invites you to ${room.address}`}>
        <p>{room.terms}</p>
        <p>Members: {room.members.join(", ")}</p>
        <div class="actions">
          <button type="button" disabled={offline} onClick={respond(false)}>
            Decline
          </button>
          <button type="button" class="primary" disabled={offline} onClick={respond(true)}>
            Accept
          </button>
        </div>
      </Empty>
    </>
  )
}

export function Heading(props: { title: string; about: string; back(): void; children?: ComponentChildren }) {
  return (
    <header class="heading">
      <button type="button" class="quiet back" aria-label="Back to the list" onClick={props.back}>
        <ArrowLeft size={18} />
      </button>
      <hgroup>
        <h2 dir="auto">{props.title}</h2>
        <p>
          <small>{props.about}</small>
        </p>
      </hgroup>
      {props.children}
    </header>
  )
}
