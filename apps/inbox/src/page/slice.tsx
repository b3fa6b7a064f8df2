import { ChevronRight } from "lucide-preact"
import { useEffect, useState } from "preact/hooks"
import type { MessageView, SliceView } from "../view.ts"
import { call } from "./api.ts"
import { useDesk } from "./desk.ts"
import { Diff, More } from "./diff.tsx"

const MAX_UNFOLDED_DIFF_BYTES = 16 * 1024
const MAX_UNFOLDED_IMAGE_BYTES = 1024 * 1024
const CHARS_A_STEP = 100_000

type Described = MessageView["slices"][number]

/** The label only decides whether it starts unfolded. The server knows an image by its bytes. */
function startsUnfolded({ kind, label, bytes }: Described): boolean {
  if (kind === "diff") return bytes <= MAX_UNFOLDED_DIFF_BYTES
  return kind === "file" && /\.(png|jpe?g|gif|webp)$/i.test(label) && bytes <= MAX_UNFOLDED_IMAGE_BYTES
}

/** An attachment, fetched once it is unfolded and its message has been `seen`. Give it a new key when `source` changes. */
export function Slice(props: { id: string; index: number; slice: Described; source: boolean; seen: boolean }) {
  const { id, index, slice, source, seen } = props
  const isAway = !!useDesk().state.away
  const [open, setOpen] = useState(startsUnfolded(slice))
  const [content, setContent] = useState<SliceView>()
  const [failure, setFailure] = useState<string>()
  const [chars, setChars] = useState(CHARS_A_STEP)
  const { text, note, image, files, commits } = content ?? { note: failure ?? "Loading…" }

  // It tries again when the relay is back.
  useEffect(() => {
    if (open && seen && !content)
      call("slice", { id, index, source }).then(setContent, ({ message }: Error) => setFailure(message))
  }, [open, seen, content, id, index, source, isAway])

  return (
    <details class="slice" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight size={14} />
        <b>{slice.label}</b>
        <small>{slice.summary}</small>
      </summary>
      {note && <p class="note">{note}</p>}
      {image && <Picture image={image} label={slice.label} />}
      {files && <Diff files={files} />}
      {commits?.map(({ id, author, message }) => (
        <div key={id} class="commit">
          <small>
            <code>{id.slice(0, 10)}</code> <bdi>{author}</bdi>
          </small>
          <p dir="auto">{message}</p>
        </div>
      ))}
      {text !== undefined && <pre>{text.slice(0, chars)}</pre>}
      <More left={(text?.length ?? 0) - chars} noun="character" show={() => setChars(chars + CHARS_A_STEP)} />
    </details>
  )
}

function Picture({ image: { mimeType, data }, label }: { image: NonNullable<SliceView["image"]>; label: string }) {
  const [url, setUrl] = useState<string>()
  useEffect(() => {
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0))
    const created = URL.createObjectURL(new Blob([bytes], { type: mimeType }))
    setUrl(created)
    return () => URL.revokeObjectURL(created)
  }, [mimeType, data])
  return url ? <img src={url} alt={label} /> : null
}
