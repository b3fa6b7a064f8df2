import { Check, CheckCheck, CircleAlert, Code, GitBranch } from "lucide-preact"
import { useState } from "preact/hooks"
import type { MessageView } from "../view.ts"
import type { State } from "./api.ts"
import { nameOf, useDesk } from "./desk.ts"
import { Markdown } from "./markdown.tsx"
import { Avatar, Badges, Command, Time } from "./parts.tsx"
import { Slice } from "./slice.tsx"

type Recipient = State["receipts"][number]["recipients"][number]

const CAUTIONS: Partial<Record<MessageView["standing"], string>> = {
  bot: "This is from a bot, which receives nothing.",
  stranger: "You share only this room with the sender.",
  former_peer: "The sender is no longer your peer, or no longer in a room with you.",
  removed_device: "This came from a device that the sender has since removed.",
}

const STATUSES: Record<Recipient["status"], [string, typeof Check]> = {
  queued: ["Queued here for", CircleAlert],
  stored: ["Stored for", Check],
  noticed: ["Noticed by", Check],
  read: ["Read by", CheckCheck],
  expired: ["Expired unread for", CircleAlert],
  refused: ["Refused for", CircleAlert],
  unsent: ["Unsent for", CircleAlert],
  unknown: ["Status unknown for", CircleAlert],
}

export function MessageCard({ message }: { message: MessageView }) {
  const { state } = useDesk()
  const [source, setSource] = useState(false)
  const { id, from, text, origin, toSession, fromAgent, handoff, decision } = message
  const show = (words: string) => (source ? <pre class="source">{words}</pre> : <Markdown text={words} />)
  const sections = Object.entries({
    Done: handoff?.done,
    Left: handoff?.left,
    Files: handoff?.files?.map((file) => `\`${file}\``).join(" "),
    Why: decision?.rationale,
  }).flatMap(([name, words]) => (words ? [{ name, words }] : []))
  const returnsWork =
    message.outcome === "done" && !message.own && (!!handoff || message.slices.some(({ kind }) => kind === "diff"))
  const caution = [
    CAUTIONS[message.standing],
    message.fromLeaver && "They have left. This handoff can still be taken and closed.",
    message.partial && "It was sent to only some of the room.",
    message.relayed && "Your session wrote this in a turn that another person's message started.",
  ].filter(Boolean)

  return (
    <article class="message">
      <header>
        <Avatar handle={from} />
        <div class="who">
          <div>
            <b>{nameOf(state, from)}</b>
            <Badges message={message} />
          </div>
          <small>
            <span>
              {[from, origin.session].filter(Boolean).join("/")}
              {fromAgent && ` (${fromAgent})`}
              {(toSession || message.to.includes(",")) && ` → ${[message.to, toSession].filter(Boolean).join("/")}`}
            </span>
            {origin.repo && <Place repo={origin.repo} branch={origin.branch} />}
          </small>
        </div>
        <Time at={message.at} />
        <button
          type="button"
          class="quiet"
          aria-label="Show the source"
          title="Show the source, as your agent gets it"
          aria-pressed={source}
          onClick={() => setSource(!source)}
        >
          <Code size={14} />
        </button>
      </header>
      {caution.length > 0 && <p class="warning">{caution.join(" ")}</p>}
      {text && show(text)}
      {sections.length > 0 && (
        <dl>
          {sections.map(({ name, words }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{show(words)}</dd>
            </div>
          ))}
        </dl>
      )}
      {message.slices.map((slice, index) => (
        <Slice key={`${id} ${index}`} id={id} index={index} slice={slice} source={source} />
      ))}
      {returnsWork && (
        <p title="Builds the work that came back in a new worktree. Run it in your clone.">
          <Command>{`crosstalk take ${id}`}</Command>
        </p>
      )}
      <Receipt recipients={state.receipts.find((receipt) => receipt.id === id)?.recipients ?? []} />
    </article>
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

function Receipt({ recipients }: { recipients: Recipient[] }) {
  if (recipients.length === 0) return null
  const described = ({ handle, reason, unattended, skimmed }: Recipient): string => {
    const notes = [reason?.replaceAll("_", " "), unattended && "their agent, unattended", skimmed && "in outline"]
    return notes.some(Boolean) ? `${handle} (${notes.filter(Boolean).join("; ")})` : handle
  }
  return (
    <footer>
      {Object.entries(STATUSES).map(([status, [words, Icon]]) => {
        const people = recipients.filter((each) => each.status === status).map(described)
        return (
          people.length > 0 && (
            <span key={status} class={`receipt ${status}`}>
              <Icon size={14} /> {words} {people.join(", ")}
            </span>
          )
        )
      })}
    </footer>
  )
}
