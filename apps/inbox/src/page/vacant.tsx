import {
  CircleAlert,
  CircleCheck,
  CloudOff,
  Hash,
  Hourglass,
  Inbox,
  Search as Lens,
  LoaderCircle,
  Signpost,
  UserPlus,
} from "lucide-preact"
import { useDesk } from "./desk.ts"
import { compose } from "./new-message.tsx"
import { Command, Empty } from "./parts.tsx"

/** Why a view has nothing in it, and what would fill it. */
export function Vacant({ failure }: { failure?: string }) {
  const { state, route } = useDesk()
  const { peers, away, copied } = state
  const { view, words, unread } = route
  const room = state.rooms.find(({ id }) => id === route.room)
  if (failure)
    return (
      <Empty icon={CircleAlert} title="This list cannot be shown">
        <p>{failure}</p>
      </Empty>
    )
  if (!peers && away)
    return (
      <Empty icon={CloudOff} title="Waiting for the relay">
        <p>Your mail is kept there, and appears as soon as it can be reached.</p>
        <Command>crosstalk doctor</Command>
      </Empty>
    )
  if (!peers || copied !== undefined) return <Empty icon={LoaderCircle} title="Fetching your mail…" />
  if (words)
    return (
      <Empty icon={Lens} title="Nothing found">
        <p>No message or decision holds all those words.</p>
      </Empty>
    )
  if (view === "me")
    return (
      <Empty icon={CircleCheck} title="Nothing waits on you">
        <p>Questions, handoffs and invitations stay here until you or your agent deal with them.</p>
      </Empty>
    )
  if (view === "them")
    return (
      <Empty icon={Hourglass} title="You wait on nobody">
        <p>What you ask or hand off stays here until it is answered or done.</p>
      </Empty>
    )
  if (view === "decisions")
    return (
      <Empty icon={Signpost} title="No decisions yet">
        <p>Those that you tell or are told appear here, with those in this repository's DECISIONS.md.</p>
      </Empty>
    )
  if (unread) return <Empty icon={CircleCheck} title="Nothing is unread" />
  if (!room && !peers[0])
    return (
      <Empty icon={UserPlus} title="Bring in a colleague">
        <p>This makes a link that pairs you with whoever uses it.</p>
        <Command>crosstalk invite</Command>
      </Empty>
    )
  return (
    <Empty icon={room ? Hash : Inbox} title={room ? "No posts yet" : "No mail yet"}>
      <p>Ask your agent to tell {room?.address ?? peers[0]?.name} something, or write it yourself.</p>
      <button type="button" class="primary" onClick={() => compose(room?.address)}>
        Write a message
      </button>
    </Empty>
  )
}
