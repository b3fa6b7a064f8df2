import { Bell, BellOff, type LucideIcon, Moon } from "lucide-preact"
import { useId } from "preact/hooks"
import { isMuted, mutes, useDesk } from "./desk.ts"
import { when } from "./words.ts"

const FOCUS = { "For 30 minutes": "30m", "For 1 hour": "1h", "For 2 hours": "2h", "For 4 hours": "4h" }
const MUTE = { "For 1 hour": "1h", "For 1 day": "1d", "Until I unmute": undefined }

export function FocusButton() {
  const { state, now, offline, act } = useDesk()
  const { focusUntil } = state.attention
  if (!focusUntil || new Date(focusUntil) <= now)
    return (
      <Durations
        icon={Moon}
        class="focus"
        label="Focus"
        choices={FOCUS}
        choose={(duration) => act("focus", { duration })}
      />
    )
  return (
    <button
      type="button"
      class="on focus"
      title="End focus"
      disabled={offline}
      onClick={() => act("focus", { duration: "off" })}
    >
      <Moon size={14} /> In focus <small>until {when(focusUntil)}</small>
    </button>
  )
}

export function MuteButton({ who }: { who: string }) {
  const desk = useDesk()
  const { offline, act } = desk
  if (!isMuted(desk, who))
    return (
      <Durations icon={BellOff} label="Mute" choices={MUTE} choose={(duration) => act("mute", { who, duration })} />
    )
  return (
    <button type="button" class="on" disabled={offline} onClick={() => act("unmute", { who })}>
      <Bell size={14} /> <span class="label">Unmute</span>
    </button>
  )
}

/** Nothing if they are not. */
export function Muted({ who }: { who: string }) {
  const muted = mutes(useDesk()).find((each) => each.who === who)
  return muted ? <span class="badge">Muted{muted.until && ` until ${when(muted.until)}`}</span> : null
}

function Durations<Duration>(props: {
  icon: LucideIcon
  class?: string
  label: string
  choices: Record<string, Duration>
  choose(duration: Duration): unknown
}) {
  const id = useId()
  const { offline } = useDesk()
  return (
    <>
      <button type="button" class={props.class} popovertarget={id} disabled={offline}>
        <props.icon size={14} /> <span class="label">{props.label}</span>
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
