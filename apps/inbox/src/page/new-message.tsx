import { useLayoutEffect, useRef } from "preact/hooks"
import type { Params } from "./api.ts"
import { useDesk } from "./desk.ts"
import { draftOf, useDraft, writeDraft } from "./drafts.ts"
import { onSendKeys } from "./keys.tsx"
import { Heading } from "./reader.tsx"
import { change, currentRoute, NEW } from "./route.ts"

type Kind = Params<"send">["as"]

const KINDS: Record<Kind, [name: string, effect: string]> = {
  fyi: ["Message", "It waits until their agent is free."],
  question: ["Question", "It can reach their agent in the middle of a turn."],
  blocking: ["Blocking", "It interrupts their agent, even in focus."],
  ask: ["Ask", "It goes to one person, and stays open until they answer."],
}

/** Opens the form. A draft that has text keeps its own address. */
export function compose(to?: string): void {
  const { view } = currentRoute()
  const draft = draftOf(NEW)
  if (to && !(draft.text?.trim() && draft.to)) writeDraft(NEW, { to })
  change({ view: view === "people" ? "inbox" : view, open: NEW, at: undefined, reading: "1" })
}

export function NewMessage({ back }: { back(): void }) {
  const { state, frozen, act } = useDesk()
  const { to = "", thread = "", text = "", as = "fyi" } = useDraft(NEW)
  const form = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>(draftOf(NEW).to ? "textarea" : "input")?.focus(), [])

  const addresses = [
    ...(state.peers ?? []).flatMap(({ handle, sessions }) => [
      handle,
      ...sessions.map(({ name }) => `${handle}/${name}`),
    ]),
    ...state.rooms.filter(({ pending }) => !pending).map(({ address }) => address),
    ...state.me.sessions.map(({ name }) => `me/${name}`),
  ]
  const field = (name: string, value: string) => ({
    value,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      writeDraft(NEW, { [name]: currentTarget.value }),
  })
  const ready = !frozen && !!to.trim() && !!text.trim()
  const send = async (): Promise<void> => {
    const done = await act("send", { to, text, thread: thread.trim() || undefined, as: as as Kind })
    if (!done) return
    if (draftOf(NEW).text === text) writeDraft(NEW)
    if (currentRoute().open === NEW) change({ open: done.sent?.key }, "replace")
  }
  const discard = (): void => {
    writeDraft(NEW)
    change({ open: undefined, reading: undefined }, "replace")
  }

  return (
    <>
      <Heading title="New message" about={KINDS[as as Kind]?.[1] ?? ""} back={back} />
      <div class="composer new" ref={form}>
        <label>
          <span>To</span>
          <input list="addresses" autocomplete="off" placeholder="A peer, a session or a #room" {...field("to", to)} />
        </label>
        <datalist id="addresses">
          {addresses.map((address) => (
            <option key={address} value={address} />
          ))}
        </datalist>
        <label>
          <span>Thread</span>
          <input dir="auto" autocomplete="off" placeholder="Optional" {...field("thread", thread)} />
        </label>
        <textarea
          id="reply"
          dir="auto"
          aria-label="Your message"
          onKeyDown={onSendKeys(() => ready && send())}
          {...field("text", text)}
        />
        <div class="actions">
          <select aria-label="Send as" {...field("as", as)}>
            {Object.entries(KINDS).map(([kind, [name]]) => (
              <option key={kind} value={kind}>
                {name}
              </option>
            ))}
          </select>
          <span class="spacer" />
          <button type="button" onClick={discard}>
            Discard
          </button>
          <button type="button" class="primary" disabled={!ready} onClick={send}>
            Send
          </button>
        </div>
      </div>
    </>
  )
}
