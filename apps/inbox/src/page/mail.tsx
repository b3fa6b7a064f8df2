import { Search as Lens, MailOpen } from "lucide-preact"
import { useLayoutEffect, useMemo, useState } from "preact/hooks"
import { useDesk } from "./desk.ts"
import { useKeys } from "./keys.tsx"
import { Empty } from "./parts.tsx"
import { InvitationReader, ThreadReader } from "./reader.tsx"
import { InvitationRow, ThreadRow } from "./rows.tsx"
import { useSearch } from "./search.ts"
import { sectionsOf, type Thread, threadsOf, VIEWS, type View } from "./threads.ts"
import { Vacant } from "./vacant.tsx"

/** A list of threads beside the one that is open. A narrow window shows one or the other. */
export function Mail({ view }: { view: View }) {
  const { state, frozen, act } = useDesk()
  const [typed, setTyped] = useState("")
  const [chosen, setChosen] = useState<string>()
  const [reading, setReading] = useState(false)
  const words = typed.trim()
  const search = useSearch(words)
  const hits = search.hits?.messages
  const threads = useMemo(() => threadsOf([...(hits ?? []), ...state.messages]), [hits, state.messages])

  const pending = state.rooms.filter((room) => room.pending)
  const invitations = !words && (view === "inbox" || view === "me") ? pending : []
  const sections: [string, Thread[]][] = words
    ? [["", threads.filter(({ key }) => hits?.some(({ thread }) => thread === key))]]
    : sectionsOf(view, threads)
  const [pressing = [], ...others] = sections.map(([, listed]) => listed.map(({ key }) => key))
  const keys = [...pressing, ...invitations.map(({ id }) => id), ...others.flat()]
  const thread = threads.find(({ key }) => key === chosen)
  const invitation = pending.find(({ id }) => id === chosen)

  // What is open changes only when the person chooses, so that new mail cannot slip under a click on Accept.
  useLayoutEffect(() => {
    if (chosen === undefined) setChosen(keys[0])
  })

  const open = (key: string): void => {
    setChosen(key)
    setReading(true)
  }
  const step = (by: number): void => {
    const index = Math.max(0, keys.indexOf(chosen ?? "") + by)
    setChosen(keys[index] ?? chosen)
    document.querySelectorAll<HTMLElement>(".row")[index]?.focus()
  }
  const show = (pane: "list" | "reader", field: string): void => {
    setReading(pane === "reader")
    document.getElementById(field)?.focus()
    // In a narrow window the field can take the focus only once its pane is drawn.
    requestAnimationFrame(() => document.getElementById(field)?.focus())
  }
  const back = (): void => setReading(false)
  useKeys({
    j: () => step(1),
    k: () => step(-1),
    r: () => show("reader", "reply"),
    "/": () => show("list", "search"),
    e: () => document.getElementById("mark-read")?.click(),
    Escape: back,
  })

  const choosable = (key: string) => ({ current: key === chosen, choose: () => open(key) })
  const hasOpen = thread ?? invitation
  return (
    <main class={`mail${reading && hasOpen ? " reading" : ""}${keys.length === 0 && !hasOpen ? " bare" : ""}`}>
      <section class="list" aria-label="Threads">
        <header>
          <h1>{words ? "Search" : VIEWS[view]}</h1>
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
            />
            {!typed && <kbd>/</kbd>}
          </label>
        </header>
        <div class="rows">
          {sections.map(([heading, listed], index) => {
            const rooms = index === 0 ? invitations : []
            return [
              heading && listed.length + rooms.length > 0 && <h3 key={heading}>{heading}</h3>,
              listed.map((each) => <ThreadRow key={each.key} thread={each} {...choosable(each.key)} />),
              rooms.map((room) => <InvitationRow key={room.id} room={room} {...choosable(room.id)} />),
            ]
          })}
          {keys.length === 0 && <Vacant view={view} search={words ? search : undefined} />}
          {(words ? search.hits?.next !== undefined : state.more && (view === "inbox" || view === "decisions")) && (
            <button
              type="button"
              class="quiet more"
              disabled={frozen}
              onClick={words ? search.further : () => act("earlier", {})}
            >
              Look further back
            </button>
          )}
        </div>
      </section>
      <section class="reader" aria-label="Open thread">
        {thread && <ThreadReader key={thread.key} thread={thread} back={back} />}
        {invitation && <InvitationReader room={invitation} back={back} />}
        {!hasOpen && (
          <Empty icon={MailOpen} title="Choose a thread">
            <p>Looking at a message leaves it unread for your agent. Acting on it does not.</p>
          </Empty>
        )}
      </section>
    </main>
  )
}
