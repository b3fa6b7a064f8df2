import { Check, Copy, Hash, type LucideIcon } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import type { MessageView } from "../view.ts"
import { useDesk } from "./desk.ts"
import { capital, when } from "./words.ts"

const HUES = 6

export function Avatar({ handle, online }: { handle: string; online?: boolean }) {
  const hue = [...handle].reduce((sum, message) => (sum * 29 + message.charCodeAt(0)) % 997, 0) % HUES
  const room = handle.startsWith("#")
  return (
    <span class={`avatar ${room ? "room" : `hue-${hue}`}${online ? " online" : ""}`} aria-hidden="true">
      {room ? <Hash size={14} /> : handle.charAt(0).toUpperCase()}
    </span>
  )
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {when(at)}
    </time>
  )
}

/** What kind of message it is, and how it stands. */
export function Badges({ message }: { message: MessageView }) {
  const { id, from, kind, intent, outcome, state, taker, standing } = message
  const { messages } = useDesk().state
  const successor = messages.find(({ decision }) => decision?.supersedes === id)
  const label = kind === "message" ? intent : kind === "answer" ? (outcome ?? kind) : kind
  const past: Record<string, string> = { accept: "accepted", decline: "declined", withdraw: "withdrawn" }
  return (
    <>
      {label !== "fyi" && <span class={`badge ${label}`}>{capital(past[label] ?? label)}</span>}
      {state && state !== "open" && (
        <span class={`badge ${state}`}>
          {capital(state)}
          {state === "accepted" && taker && ` by ${taker}`}
        </span>
      )}
      {kind === "decision" && successor && (
        <span class="badge">Superseded{successor.from !== from && ` by ${successor.from}`}</span>
      )}
      {message.standIn && <span class="badge">Stand-in</span>}
      {standing === "stranger" && <span class="badge caution">Stranger</span>}
    </>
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
