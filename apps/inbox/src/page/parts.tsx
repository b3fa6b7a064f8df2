import { Check, Copy, GitBranch, Hash, type LucideIcon } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useId, useState } from "preact/hooks"
import type { Marks } from "../view.ts"
import { capital, when } from "./words.ts"

const HUES = 6
const PAST: Record<string, string> = { accept: "accepted", decline: "declined", withdraw: "withdrawn" }

export function Avatar({ handle, online }: { handle: string; online?: boolean }) {
  const hue = [...handle].reduce((sum, letter) => (sum * 29 + letter.charCodeAt(0)) % 997, 0) % HUES
  const room = handle.startsWith("#")
  return (
    <span class={`avatar ${room ? "room" : `hue-${hue}`}${online ? " online" : ""}`} aria-hidden="true">
      {room ? <Hash size={14} /> : handle.charAt(0).toUpperCase()}
    </span>
  )
}

export function Time({ at }: { at?: string }) {
  if (!at) return null
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {when(at)}
    </time>
  )
}

export function Badges({ marks }: { marks: Marks }) {
  const { kind, intent, outcome, state, taker, standing, standIn, waitsOn, isAnswer, queued, replacedBy } = marks
  const label = kind === "message" ? intent : kind === "answer" ? (outcome ?? kind) : kind
  const isPlain = label === "fyi" || isAnswer
  const passed = state === "open" && !waitsOn && !queued
  return (
    <>
      {queued && <span class="badge caution">Not sent yet</span>}
      {!isPlain && <span class={`badge ${label}`}>{capital(PAST[label] ?? label)}</span>}
      {passed && <span class="badge">Left to others</span>}
      {state && state !== "open" && (
        <span class={`badge ${state}`}>
          {capital(state)}
          {state === "accepted" && taker && ` by ${taker}`}
        </span>
      )}
      {replacedBy && <span class="badge">Replaced</span>}
      {standIn && <span class="badge">Stand-in</span>}
      {standing === "bot" && <span class="badge">Bot</span>}
      {standing === "stranger" && <span class="badge caution">Stranger</span>}
    </>
  )
}

export function Place({ repo, branch }: { repo: string; branch?: string | null }) {
  return (
    <span class="place" title={repo}>
      <GitBranch size={12} />
      {repo.split("/").slice(-2).join("/")}
      {branch && ` · ${branch}`}
    </span>
  )
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <span class="emblem">
        <props.icon size={22} />
      </span>
      <h2>{props.title}</h2>
      {props.children}
    </div>
  )
}

export function Command({ children }: { children: string }) {
  const [copied, setCopied] = useState(false)
  const copy = (): Promise<void> => navigator.clipboard.writeText(children).then(() => setCopied(true))
  return (
    <span class="command">
      <code>{children}</code>
      <button type="button" class="quiet" aria-label="Copy the command" onClick={copy} onBlur={() => setCopied(false)}>
        {copied ? <Check size={14} /> : <Copy size={14} />}
      </button>
    </span>
  )
}

/** A button for what cannot be undone. It says what will happen, and waits for a second click. */
export function Confirm(props: {
  icon: LucideIcon
  label: string
  warning: string
  disabled: boolean
  run(): unknown
}) {
  const id = useId()
  return (
    <>
      <button type="button" class="quiet" popovertarget={id} disabled={props.disabled}>
        <props.icon size={14} /> {props.label}
      </button>
      <div id={id} popover="auto" class="menu confirm">
        <p>{props.warning}</p>
        <div class="actions">
          <button type="button" popovertarget={id}>
            Cancel
          </button>
          <button type="button" class="primary" popovertarget={id} onClick={props.run}>
            Yes, {props.label.toLowerCase()}
          </button>
        </div>
      </div>
    </>
  )
}
