import { CircleDot, Hash, Hourglass, Inbox, Keyboard, Signpost, Users } from "lucide-preact"
import { useEffect } from "preact/hooks"
import { currentAccount } from "./api.ts"
import { FocusButton } from "./attention.tsx"
import { useDesk } from "./desk.ts"
import { Shortcuts, useKeys } from "./keys.tsx"
import { link } from "./link.ts"
import { Roster } from "./people.tsx"
import { go, VIEWS, type View } from "./route.ts"

const ICONS = { inbox: Inbox, me: CircleDot, them: Hourglass, decisions: Signpost, people: Users }
const SHORT_NAMES = { ...VIEWS, me: "On you", them: "On others" }
const ORDER = Object.keys(VIEWS) as View[]

export function Sidebar() {
  const { state, route } = useDesk()
  const { unread, unreadIn, onMe, onThem, rooms } = state
  const joined = rooms.filter(({ pending }) => !pending)
  const counts: Partial<Record<View, number>> = { inbox: unread, me: onMe + rooms.length - joined.length, them: onThem }
  useEffect(() => {
    document.title = counts.me ? `(${counts.me}) crosstalk` : "crosstalk"
  }, [counts.me])
  useKeys({
    ...Object.fromEntries(ORDER.map((view, index) => [index + 1, () => go({ view })])),
    "?": () => document.getElementById("shortcuts")?.showPopover(),
  })

  return (
    <div class="sidebar">
      <header class="brand">
        <img src="/icon.svg" alt="" width={24} height={24} />
        <span>crosstalk</span>
        <AccountSwitch />
      </header>
      <nav class="views" aria-label="Views">
        {ORDER.map((view) => {
          const Icon = ICONS[view]
          return (
            <button
              key={view}
              type="button"
              aria-current={view === route.view && !route.room}
              onClick={() => go({ view })}
            >
              <Icon size={16} />
              <span class="long">{VIEWS[view]}</span>
              <span class="short">{SHORT_NAMES[view]}</span>
              <Count of={counts[view]} pressing={view === "me"} />
            </button>
          )
        })}
      </nav>
      <nav class="roster" aria-label="Rooms and peers">
        {joined.length > 0 && <h2>Rooms</h2>}
        {joined.map(({ id, address }) => (
          <button
            key={id}
            type="button"
            aria-current={id === route.room}
            onClick={() => go({ view: "inbox", room: id })}
          >
            <Hash size={16} />
            <span class="long">{address.slice(1)}</span>
            <Count of={unreadIn[id]} />
          </button>
        ))}
        <Roster />
      </nav>
      <footer>
        <FocusButton />
        <button type="button" class="quiet keys" aria-label="Keyboard shortcuts" popovertarget="shortcuts">
          <Keyboard size={16} />
        </button>
        <Shortcuts />
      </footer>
    </div>
  )
}

function Count({ of, pressing }: { of?: number; pressing?: boolean }) {
  return of ? <span class={pressing ? "count pressing" : "count"}>{of.toLocaleString("en")}</span> : null
}

/** Shown only to someone with several accounts. */
function AccountSwitch() {
  if (link.accounts.length < 2) return null
  return (
    <select
      class="accounts"
      aria-label="Account"
      value={currentAccount()}
      onChange={({ currentTarget }) => location.assign(`/?${new URLSearchParams({ account: currentTarget.value })}`)}
    >
      {link.accounts.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  )
}
