import type { Outcome } from "@crosstalk/protocol"
import { useState } from "preact/hooks"
import { useDesk } from "./desk.ts"
import { Command } from "./parts.tsx"
import { lineOf, type Thread, waitsOnMe } from "./threads.ts"

const LABELS: Record<Outcome, string> = {
  decline: "Decline",
  withdraw: "Withdraw",
  done: "Mark done",
  accept: "Accept",
  answer: "Answer",
}

/** By thread, so that looking at another loses nothing. */
const drafts = new Map<string, string>()

export function Composer({ thread }: { thread: Thread }) {
  const { frozen, act } = useDesk()
  const { key, letters, party, last } = thread
  const [text, setText] = useState(drafts.get(key) ?? "")
  const [chosen, choose] = useState<string>()
  const items = letters.filter(({ outcomes }) => outcomes.length > 0)
  const item = items.find(({ id }) => id === chosen) ?? items.find(waitsOnMe) ?? items[0]
  const outcomes = (Object.keys(LABELS) as Outcome[]).filter((outcome) => item?.outcomes.includes(outcome))
  const answering = outcomes.includes("answer")
  const main = outcomes.findLast((outcome) => outcome !== "decline" && outcome !== "withdraw")
  const blank = !text.trim()

  const write = (draft: string): void => {
    drafts.set(key, draft)
    setText(draft)
  }
  const submit = async (outcome?: Outcome): Promise<void> => {
    const target = letters.findLast(({ own }) => !own) ?? last
    const worked = await (item && outcome
      ? act("answer", { id: item.id, outcome, text })
      : act("reply", { id: target.id, text }))
    if (worked && drafts.get(key) === text) write("")
  }
  const onKeyDown = ({ key: pressed, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (pressed === "Enter" && (ctrlKey || metaKey) && !blank && !frozen) submit(answering ? "answer" : undefined)
  }

  return (
    <div class="composer">
      {items.length > 1 && (
        <select aria-label="Act on" value={item?.id} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {items.map((each) => (
            <option key={each.id} value={each.id}>
              {each.from}: {lineOf(each)}
            </option>
          ))}
        </select>
      )}
      <textarea
        id="reply"
        rows={2}
        aria-label="Your reply"
        placeholder={`${answering ? "Answer" : "Reply to"} ${party === "me" ? "your session" : party}…`}
        value={text}
        onInput={({ currentTarget }) => write(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="actions">
        {item?.kind === "handoff" && item.handoff?.base && waitsOnMe(item) && (
          <span title="Builds it in a new worktree. Run it in your clone.">
            <Command>{`crosstalk take ${item.id}`}</Command>
          </span>
        )}
        <span class="spacer" />
        <button type="button" class={main ? "" : "primary last"} disabled={frozen || blank} onClick={() => submit()}>
          Reply
        </button>
        {outcomes.map((outcome) => (
          <button
            key={outcome}
            type="button"
            class={outcome === main ? "primary" : ""}
            disabled={frozen || (outcome === "answer" && blank)}
            // Mark done takes the place of Accept, where the second half of a double click would land.
            onClick={({ detail }) => detail <= 1 && submit(outcome)}
          >
            {LABELS[outcome]}
          </button>
        ))}
      </div>
    </div>
  )
}
