import { CircleDot, Hourglass, Inbox, Keyboard, Signpost, Users } from "lucide-preact"
import { useEffect, useMemo } from "preact/hooks"
import { AccountSwitch } from "./account-switch.tsx"
import { FocusButton } from "./attention.tsx"
import { useDesk } from "./desk.ts"
import { Shortcuts, useKeys } from "./keys.tsx"
import { Roster } from "./people.tsx"
import { threadsOf, VIEWS, type View } from "./threads.ts"

const ICONS = { inbox: Inbox, me: CircleDot, them: Hourglass, decisions: Signpost, people: Users }
const ORDER = Object.keys(VIEWS) as View[]

export function Sidebar({ view, show }: { view: View; show(view: View): void }) {
  const { messages, rooms } = useDesk().state
  const threads = useMemo(() => threadsOf(messages), [messages])
  const counts: Partial<Record<View, number>> = {
    inbox: threads.filter(({ unread }) => unread).length,
    me: threads.filter(({ waitsOn }) => waitsOn === "me").length + rooms.filter(({ pending }) => pending).length,
    them: threads.filter(({ waitsOn }) => waitsOn === "them").length,
  }
  useEffect(() => {
    document.title = counts.me ? `(${counts.me}) crosstalk` : "crosstalk"
  }, [counts.me])
  useKeys({
    ...Object.fromEntries(ORDER.map((each, index) => [index + 1, () => show(each)])),
    "?": () => document.getElementById("shortcuts")?.showPopover(),
  })

  return (
    <aside>
      <div class="brand">
        <img src="/icon.svg" alt="" width={24} height={24} />
        <span>crosstalk</span>
      </div>
      <AccountSwitch />
      <nav>
        {ORDER.map((each) => {
          const Icon = ICONS[each]
          return (
            <button
              key={each}
              type="button"
              title={VIEWS[each]}
              aria-current={each === view}
              onClick={() => show(each)}
            >
              <Icon size={16} />
              <span class="label">{VIEWS[each]}</span>
              {!!counts[each] && <span class={`count ${each}`}>{counts[each]}</span>}
            </button>
          )
        })}
      </nav>
      <Roster />
      <footer>
        <FocusButton />
        <button type="button" class="quiet keys" aria-label="Keyboard shortcuts" popovertarget="shortcuts">
          <Keyboard size={16} />
        </button>
        <Shortcuts />
      </footer>
    </aside>
  )
}
