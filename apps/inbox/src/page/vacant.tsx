import { CircleCheck, CloudOff, Hourglass, Inbox, Search as Lens, Signpost, UserPlus } from "lucide-preact"
import { useDesk } from "./desk.ts"
import { Command, Empty } from "./parts.tsx"
import type { Search } from "./search.ts"
import type { View } from "./threads.ts"

/** Why a view has nothing in it, and what would fill it. */
export function Vacant({ view, search }: { view: View; search?: Search }) {
  const { loaded, peers } = useDesk().state
  if (!loaded)
    return (
      <Empty icon={CloudOff} title="Waiting for the relay">
        <p>Your mail is kept there, and appears as soon as it can be reached.</p>
        <Command>crosstalk doctor</Command>
      </Empty>
    )
  if (search)
    return (
      <Empty icon={Lens} title={search.failure ? "Cannot search" : search.hits ? "Nothing found" : "Searching…"}>
        <p>{search.failure ?? (search.hits && `None of ${search.hits.lookedAt} messages holds all those words.`)}</p>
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
      <Empty icon={Signpost} title="No recent decisions">
        <p>Those that you tell a colleague, or are told, appear here. DECISIONS.md holds all of a repository's.</p>
      </Empty>
    )
  return peers[0] ? (
    <Empty icon={Inbox} title="No mail yet">
      <p>Ask your agent to tell {peers[0].name} something, or write from a terminal.</p>
      <Command>{`crosstalk send ${peers[0].handle} "hello"`}</Command>
    </Empty>
  ) : (
    <Empty icon={UserPlus} title="Bring in a colleague">
      <p>This makes a link that pairs you with whoever uses it.</p>
      <Command>crosstalk invite</Command>
    </Empty>
  )
}
