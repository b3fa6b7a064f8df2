import { ChevronRight } from "lucide-preact"
import { useEffect, useState } from "preact/hooks"
import type { MessageView, SliceView } from "../view.ts"
import { call } from "./api.ts"
import { Diff } from "./diff.tsx"

const MAX_UNFOLDED_BYTES = 16 * 1024
const CHARS_A_STEP = 100_000

/** An attachment, fetched when it is first unfolded. */
export function Slice(props: { id: string; index: number; slice: MessageView["slices"][number]; source: boolean }) {
  const { id, index, slice, source } = props
  const [open, setOpen] = useState(slice.kind === "diff" && slice.bytes <= MAX_UNFOLDED_BYTES)
  const [content, setContent] = useState<SliceView>()
  const [chars, setChars] = useState(CHARS_A_STEP)
  const { text, note } = content ?? { note: "Loading…" }

  useEffect(() => {
    if (open && text === undefined)
      call("slice", { id, index }).then(setContent, ({ message }: Error) => setContent({ note: message }))
  }, [open, text, id, index])

  const shown = text?.slice(0, chars)
  return (
    <details class="slice" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight size={14} />
        <b>{slice.label}</b>
        <small>{slice.summary}</small>
      </summary>
      {note && <p class="note">{note}</p>}
      {shown !== undefined && (slice.kind === "diff" && !source ? <Diff patch={shown} /> : <pre>{shown}</pre>)}
      {text && text.length > chars && (
        <button type="button" class="quiet more" onClick={() => setChars(chars + CHARS_A_STEP)}>
          Show more ({Math.floor((100 * chars) / text.length)}% is shown)
        </button>
      )}
    </details>
  )
}
