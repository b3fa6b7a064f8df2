import type { Outcome } from "@crosstalk/protocol"
import { useLayoutEffect, useState } from "preact/hooks"
import type { Done, Thread } from "../view.ts"
import { nameOf, useDesk } from "./desk.ts"
import { draftOf, useDraft, writeDraft } from "./drafts.ts"
import { onSendKeys } from "./keys.tsx"
import { plainLine } from "./markdown-tree.ts"

const LABELS = { decline: "Decline", done: "Mark done", accept: "Accept", answer: "Answer" }
const MAX_CHOICE_CHARS = 100

export function Composer({
  threadKey,
  thread,
  onSent,
}: {
  threadKey: string
  thread: Thread
  onSent(done: Done): void
}) {
  const { state, frozen, act } = useDesk()
  const { items, party } = thread
  const { text = "", item: writtenFor, follows } = useDraft(threadKey)
  // A reply marks its message read, so it stays with the one that it was begun under, whatever arrives meanwhile.
  const replyTo = thread.replyTo && (thread.messages.find(({ id }) => id === follows)?.id ?? thread.replyTo)
  const [chosen, choose] = useState<string>()
  const [withCode, setWithCode] = useState(true)
  const blank = !text.trim()
  // A reply or click meant for one item must never apply to a newer item in the same thread.
  const pinned = blank ? chosen : writtenFor
  const item = pinned === undefined ? items[0] : items.find(({ id }) => id === pinned)
  const mustChoose = !item && items.length > 0
  const outcomes = (Object.keys(LABELS) as (keyof typeof LABELS)[]).filter((each) => item?.outcomes.includes(each))
  // The asker's call waits for an answer, and would not be given a mere reply.
  const answering = outcomes.includes("answer")
  const main = outcomes.findLast((outcome) => outcome !== "decline")

  const held = items.length === 0 ? undefined : (pinned ?? item?.id)
  useLayoutEffect(() => choose(held), [held])

  if (!replyTo && items.length === 0 && blank) return null

  const submit = async (outcome?: Outcome): Promise<void> => {
    const done = await (item && outcome
      ? act("answer", { id: item.id, outcome, text, noDiff: !withCode })
      : act("reply", { id: item?.id ?? replyTo ?? "", text }))
    if (!done) return
    if (draftOf(threadKey).text === text) writeDraft(threadKey)
    // What the person closed themselves needs no warning.
    if (outcome && outcome !== "accept") choose(undefined)
    onSent(done)
  }
  const canWrite = !frozen && !blank && !mustChoose && !!(item ?? replyTo)
  const pick = (id: string): void => (blank ? choose(id) : writeDraft(threadKey, { item: id }))

  return (
    <div class="composer">
      {(items.length > 1 || mustChoose) && (
        <select aria-label="Act on" value={item?.id ?? ""} onChange={({ currentTarget }) => pick(currentTarget.value)}>
          {mustChoose && (
            <option value="" disabled>
              This thread has changed. Choose what to act on.
            </option>
          )}
          {items.map((each) => (
            <option key={each.id} value={each.id}>
              {each.from}: {plainLine(each.text.slice(0, MAX_CHOICE_CHARS))}
            </option>
          ))}
        </select>
      )}
      <textarea
        id="reply"
        rows={2}
        dir="auto"
        aria-label="Your reply"
        placeholder={`${answering ? "Answer" : "Reply to"} ${party === "me" ? "your session" : nameOf(state, party)}…`}
        value={text}
        onInput={({ currentTarget: { value } }) =>
          writeDraft(
            threadKey,
            value ? { text: value, item: pinned ?? item?.id ?? "", follows: replyTo ?? "" } : undefined,
          )
        }
        onKeyDown={onSendKeys(() => canWrite && submit(answering ? "answer" : undefined))}
      />
      <div class="actions">
        {outcomes.includes("done") && (
          <label class="check" title="What you changed in the worktree that crosstalk take made">
            <input type="checkbox" checked={withCode} onChange={() => setWithCode(!withCode)} /> Send my changes back
          </label>
        )}
        <span class="spacer" />
        {!answering && (
          <button type="button" class={main ? "" : "primary"} disabled={!canWrite} onClick={() => submit()}>
            Reply
          </button>
        )}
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
