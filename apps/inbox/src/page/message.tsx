import { Check, CheckCheck, CircleAlert, Code, Trash2, Undo2 } from "lucide-preact"
import { useRef, useState } from "preact/hooks"
import type { DecisionLink, MessageView, Recipient } from "../view.ts"
import { Muted } from "./attention.tsx"
import { nameOf, useDesk } from "./desk.ts"
import { Markdown } from "./markdown.tsx"
import { plainLine } from "./markdown-tree.ts"
import { Avatar, Badges, Command, Confirm, Place, Time } from "./parts.tsx"
import { read } from "./route.ts"
import { useSeen } from "./scrolling.ts"
import { Slice } from "./slice.tsx"
import { when } from "./words.ts"

const CAUTIONS: Record<string, string> = {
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

export function MessageCard({ message, recipients = [] }: { message: MessageView; recipients?: Recipient[] }) {
  const { state } = useDesk()
  const [source, setSource] = useState(false)
  const card = useRef<HTMLElement>(null)
  const seen = useSeen(card)
  const { id, from, to, text, origin, toSession, fromAgent, handoff, decision, arrivedAt } = message
  const show = (words: string) => (source ? <pre class="source">{words}</pre> : <Markdown text={words} />)
  const sections = Object.entries({
    Done: handoff?.done && show(handoff.done),
    Left: handoff?.left && show(handoff.left),
    Files: !!handoff?.files?.length && (
      <p class="files">
        {handoff.files.map((file) => (
          <code key={file}>{file}</code>
        ))}
      </p>
    ),
    Why: decision?.rationale && show(decision.rationale),
    Replaces: decision?.supersedes && <DecisionButton link={message.replaces} id={decision.supersedes} />,
  }).filter(([, content]) => content)
  const caution = [
    CAUTIONS[message.standing ?? ""],
    message.standIn && "A stand-in wrote this: a model that read the repository, with no person involved.",
    message.fromLeaver && "They have left. This handoff can still be taken and closed.",
    message.partial && "It was sent to only some of the room.",
    message.relayed && "Your session wrote this in a turn that another person's message started.",
  ].filter(Boolean)

  return (
    <article class="message" id={id} ref={card}>
      <header>
        <Avatar handle={from} />
        <div class="who">
          <div>
            <b dir="auto">{nameOf(state, from)}</b>
            <Badges marks={message} />
            <Muted who={from} />
          </div>
          <small>
            <span>
              {[from, origin.session].filter(Boolean).join("/")}
              {fromAgent && ` (${fromAgent})`}
              {(toSession || to.includes(",")) && ` → ${[to, toSession].filter(Boolean).join("/")}`}
            </span>
            {origin.repo && <Place repo={origin.repo} branch={origin.branch} />}
            {arrivedAt && <span>Arrived late, {when(arrivedAt)}</span>}
          </small>
        </div>
        <Time at={message.at} />
        {message.unread && <span class="dot" role="img" aria-label="Unread" />}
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
      {message.replacedBy && (
        <p class="warning">
          Replaced by <DecisionButton link={message.replacedBy} />
        </p>
      )}
      {text && show(text)}
      {sections.length > 0 && (
        <dl>
          {sections.map(([name, content]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{content}</dd>
            </div>
          ))}
        </dl>
      )}
      {message.takeable && (
        <p title="Builds the work in a new worktree. Run it in your clone.">
          <Command>{`crosstalk take ${id}`}</Command>
        </p>
      )}
      {message.slices.map((slice, index) => {
        const asText = source && slice.kind === "diff"
        return <Slice key={`${index} ${asText}`} id={id} index={index} slice={slice} source={asText} seen={seen} />
      })}
      <Footer message={message} recipients={recipients} />
    </article>
  )
}

function DecisionButton({ link, id }: { link: DecisionLink | undefined; id?: string }) {
  if (!link) return <code>id={id}</code>
  return (
    <button type="button" class="link" onClick={() => read(link)}>
      {plainLine(link.text.split("\n")[0] ?? "")}
      {link.by && ` (${link.by})`}
    </button>
  )
}

/** What became of one's own message, and the ways to take it back. */
function Footer({
  message: { id, kind, outcomes, queued },
  recipients,
}: {
  message: MessageView
  recipients: Recipient[]
}) {
  const { frozen, offline, act } = useDesk()
  const canWithdraw = outcomes.includes("withdraw")
  if (recipients.length === 0 && !canWithdraw && !queued) return null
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
      <div class="actions">
        {canWithdraw && (
          <Confirm
            icon={Undo2}
            label="Withdraw"
            warning={`This closes the ${kind}, and tells them that it is no longer needed.`}
            disabled={frozen}
            run={() => act("answer", { id, outcome: "withdraw", text: "" })}
          />
        )}
        {(queued || recipients.some(({ status }) => status === "stored" || status === "noticed")) && (
          <Confirm
            icon={Trash2}
            label="Unsend"
            warning="This deletes it for everyone who has not read it yet."
            disabled={queued ? frozen : offline}
            run={() => act("unsend", { id })}
          />
        )}
      </div>
    </footer>
  )
}
