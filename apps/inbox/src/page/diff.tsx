import { parse } from "diff2html/lib/diff-parser.js"
import type { DiffFile } from "diff2html/lib/types.js"
import { useMemo } from "preact/hooks"

const PLAIN_MODE = "100644"

export function Diff({ patch }: { patch: string }) {
  const files = useMemo(() => filesOf(patch), [patch])
  if (files.length === 0) return <pre>{patch}</pre>
  return files.map((file) => (
    <div class="diff" key={file.newName + file.oldName}>
      <div class="file">
        <span>{nameOf(file)}</span>
        <small>{notesOn(file)}</small>
        <span class="added">+{file.addedLines}</span>
        <span class="removed">−{file.deletedLines}</span>
      </div>
      <table>
        {file.blocks.map(({ header, lines }) => (
          <tbody key={header}>
            <tr class="hunk">
              <td colSpan={3}>{header}</td>
            </tr>
            {lines.map(({ type, oldNumber, newNumber, content }) => (
              <tr class={type} key={`${oldNumber} ${newNumber}`}>
                <td class="number">{oldNumber}</td>
                <td class="number">{newNumber}</td>
                <td>{content}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  ))
}

/** A peer's patch need not be well formed. */
function filesOf(patch: string): DiffFile[] {
  try {
    return parse(patch)
  } catch {
    // A patch that cannot be parsed has no files to show.
    return []
  }
}

function nameOf({ oldName, newName, isNew, isDeleted }: DiffFile): string {
  if (isDeleted) return oldName
  return isNew || oldName === newName ? newName : `${oldName} → ${newName}`
}

function notesOn({ isNew, isDeleted, isRename, isBinary, newMode, newFileMode }: DiffFile): string {
  const mode = newMode ?? (newFileMode === PLAIN_MODE ? undefined : newFileMode)
  return [isNew && "new", isDeleted && "deleted", isRename && "renamed", isBinary && "binary", mode && `mode ${mode}`]
    .filter(Boolean)
    .join(", ")
}
