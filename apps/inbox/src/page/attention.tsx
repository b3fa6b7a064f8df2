import { BellOff, type LucideIcon, Moon } from "lucide-preact"
import { useId } from "preact/hooks"
import { useDesk } from "./desk.ts"
import { when } from "./words.ts"

const FOCUS = { "For 30 minutes": "30m", "For 1 hour": "1h", "For 2 hours": "2h", "For 4 hours": "4h" }
const MUTE = { "For 1 hour": "1h", "For 1 day": "1d", "Until I unmute": undefined }

export function FocusButton() {
  const { state, frozen, act } = useDesk()
  const { focusUntil } = state.attention
  if (!focusUntil)
    return <Durations icon={Moon} label="Focus" choices={FOCUS} choose={(duration) => act("focus", { duration })} />
  return (
    <button type="button" class="on" disabled={frozen} onClick={() => act("focus", { duration: "off" })}>
      <Moon size={14} /> End focus <small>until {when(focusUntil)}</small>
    </button>
  )
}

export function MuteButton({ who }: { who: string }) {
  const { state, frozen, act } = useDesk()
  const muted = state.attention.muted.find((each) => each.who === who)
  if (!muted)
    return (
      <Durations icon={BellOff} label="Mute" choices={MUTE} choose={(duration) => act("mute", { who, duration })} />
    )
  return (
    <button type="button" class="on" disabled={frozen} onClick={() => act("unmute", { who })}>
      <BellOff size={14} /> Unmute {muted.until && <small>until {when(muted.until)}</small>}
    </button>
  )
}

function Durations<Duration>(props: {
  icon: LucideIcon
  label: string
  choices: Record<string, Duration>
  choose(duration: Duration): unknown
}) {
  const id = useId()
  const { frozen } = useDesk()
  return (
    <>
      <button type="button" popovertarget={id} disabled={frozen}>
        <props.icon size={14} /> {props.label}
      </button>
      <div id={id} popover="auto" class="menu">
        {Object.entries(props.choices).map(([label, duration]) => (
          <button key={label} type="button" class="quiet" popovertarget={id} onClick={() => props.choose(duration)}>
            {label}
          </button>
        ))}
      </div>
    </>
  )
}
