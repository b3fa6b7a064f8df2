import { ChevronRight } from "lucide-preact"
import { useMemo, useState } from "preact/hooks"
import type { DiffFile } from "../view.ts"
import { count } from "./words.ts"

const LINES_A_STEP = 1000
const FILES_A_STEP = 200
const UNFOLDED_FILES = 10
const LINE_CLASSES: Record<string, string> = { "+": "insert", "-": "delete", "@": "hunk", "\\": "remark" }

export const lineClass = (line: string): string => LINE_CLASSES[line.charAt(0)] ?? ""

export function Diff({ files }: { files: DiffFile[] }) {
  const [shown, setShown] = useState(FILES_A_STEP)
  return (
    <>
      {files.slice(0, shown).map((file, index) => (
        <File key={`${index} ${file.name}`} file={file} unfolded={index < UNFOLDED_FILES} />
      ))}
      <More left={files.length - shown} noun="file" show={() => setShown(shown + FILES_A_STEP)} />
    </>
  )
}

export function More({ left, noun, show }: { left: number; noun: string; show(): void }) {
  if (left <= 0) return null
  return (
    <button type="button" class="quiet more" onClick={show}>
      Show more ({count(left, noun)} left)
    </button>
  )
}

function File({ file, unfolded }: { file: DiffFile; unfolded: boolean }) {
  const [open, setOpen] = useState(unfolded)
  const [shown, setShown] = useState(LINES_A_STEP)
  const lines = useMemo(() => (open ? numbered(file.hunks) : []), [open, file.hunks])
  return (
    <details class="diff" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="file">
        <ChevronRight size={14} />
        <span class="name">{file.name}</span>
        <small>{file.notes.join(", ")}</small>
        <span class="added">+{file.added}</span>
        <span class="removed">−{file.removed}</span>
      </summary>
      <table>
        <tbody>
          {lines.slice(0, shown).map(({ index, text, before, after }) => (
            <tr key={index} class={lineClass(text)}>
              <td class="number">{before}</td>
              <td class="number">{after}</td>
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <More left={lines.length - shown} noun="line" show={() => setShown(shown + LINES_A_STEP)} />
    </details>
  )
}

function numbered(hunks: string): { index: number; text: string; before?: number; after?: number }[] {
  let [before, after] = [0, 0]
  return (hunks.match(/[^\n]+/g) ?? []).map((text, index) => {
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(text) ?? []
    if (oldStart) [before, after] = [Number(oldStart), Number(newStart)]
    const sign = text.charAt(0)
    return {
      index,
      text,
      before: " -".includes(sign) ? before++ : undefined,
      after: " +".includes(sign) ? after++ : undefined,
    }
  })
}
