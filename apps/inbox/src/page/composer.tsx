import type { Outcome } from "@crosstalk/protocol"
import { useLayoutEffect, useState } from "preact/hooks"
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

/** Unsent text by thread, so that switching threads loses nothing. */
const drafts = new Map<string, string>()
/** The item that each draft was written for. */
const pins = new Map<string, string | undefined>()

export function Composer({ thread }: { thread: Thread }) {
  const { frozen, act } = useDesk()
  const { key, messages, party, last } = thread
  const [text, setText] = useState(drafts.get(key) ?? "")
  const [pinned, pin] = useState(text ? pins.get(key) : undefined)
  const items = messages.filter(({ outcomes }) => outcomes.length > 0)
  // A reply or click meant for one item must never apply to a newer item in the same thread.
  const item = pinned ? items.find(({ id }) => id === pinned) : (items.find(waitsOnMe) ?? items[0])
  const mustChoose = !item && items.length > 0
  const outcomes = (Object.keys(LABELS) as Outcome[]).filter((outcome) => item?.outcomes.includes(outcome))
  const answering = outcomes.includes("answer")
  const main = outcomes.findLast((outcome) => outcome !== "decline" && outcome !== "withdraw")
  const blank = !text.trim()

  const held = items.length === 0 && blank ? undefined : (pinned ?? item?.id)
  useLayoutEffect(() => {
    pin(held)
    pins.set(key, held)
  }, [key, held])

  const write = (draft: string): void => {
    drafts.set(key, draft)
    setText(draft)
  }
  const submit = async (outcome?: Outcome): Promise<void> => {
    const target = messages.findLast(({ own }) => !own) ?? last
    const worked = await (item && outcome
      ? act("answer", { id: item.id, outcome, text })
      : act("reply", { id: target.id, text }))
    if (worked && drafts.get(key) === text) write("")
  }
  const onKeyDown = ({ key: pressed, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (pressed === "Enter" && (ctrlKey || metaKey) && !blank && !frozen && !mustChoose)
      submit(answering ? "answer" : undefined)
  }

  return (
    <div class="composer">
      {(items.length > 1 || mustChoose) && (
        <select aria-label="Act on" value={item?.id ?? ""} onChange={({ currentTarget }) => pin(currentTarget.value)}>
          {mustChoose && (
            <option value="" disabled>
              That one is closed. Choose what to act on.
            </option>
          )}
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
