import { CheckCheck, Search as Lens, ListFilter, SquarePen } from "lucide-preact"
import { useEffect, useState } from "preact/hooks"
import { useDesk } from "./desk.ts"
import { useKeys } from "./keys.tsx"
import { compose } from "./new-message.tsx"
import { Confirm } from "./parts.tsx"
import { change, VIEWS } from "./route.ts"
import { count } from "./words.ts"

const TYPING_PAUSE_MS = 200

/** `toRows` moves the focus from the search field to what it found. */
export function ListHeader({ toRows }: { toRows(): void }) {
  const { state, route, offline, act } = useDesk()
  const { view, words = "" } = route
  const room = state.rooms.find(({ id }) => id === route.room)
  const unread = room ? (state.unreadIn[room.id] ?? 0) : state.unread
  const [typed, setTyped] = useState(words)

  useEffect(() => setTyped((last) => (last.trim() === words ? last : words)), [words])
  useEffect(() => {
    if (typed.trim() === words) return
    // One step of Back undoes a whole search.
    const search = () =>
      change({ words: typed.trim(), open: undefined, at: undefined, reading: undefined }, words ? "replace" : "push")
    const timer = setTimeout(search, TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])

  const write = (): void => compose(room?.address)
  const toggleUnread = (): void => change({ view: "inbox", unread: route.unread ? undefined : "1", open: undefined })
  useKeys({ c: write, u: toggleUnread })
  const isInbox = view === "inbox" && !words

  return (
    <>
      <header>
        <h1>{words ? "Search" : (room?.address ?? VIEWS[view])}</h1>
        {isInbox && unread > 0 && (
          <Confirm
            icon={CheckCheck}
            label="Mark all read"
            warning={`Your agents will not be told of ${count(unread, "message")}. Asks and handoffs stay open.`}
            disabled={offline || state.copied !== undefined}
            run={() => act("markRead", { upTo: state.upTo, room: room?.id })}
          />
        )}

        <button type="button" class="primary write" aria-label="New message" title="New message" onClick={write}>
          <SquarePen size={16} />
        </button>
      </header>
      <div class="tools">
        <label class="search">
          <Lens size={14} />
          <input
            id="search"
            type="search"
            placeholder="Search"
            aria-label="Search all mail"
            autocomplete="off"
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            onKeyUp={({ key }) => (key === "Enter" || key === "ArrowDown") && toRows()}
          />
          {!typed && <kbd>/</kbd>}
        </label>
        {isInbox && (
          <button type="button" aria-pressed={!!route.unread} onClick={toggleUnread}>
            <ListFilter size={14} /> Unread
          </button>
        )}
      </div>
    </>
  )
}
