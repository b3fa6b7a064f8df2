import { bundleLog, parsePatch } from "@crosstalk/client"
import type { Message } from "@crosstalk/protocol"
import { sliceImage, sliceText } from "@crosstalk/text"
import type { DiffFile, SliceView } from "../view.ts"

const PLAIN_MODE = "100644"

/** With `source`, a diff is given as its text. */
export async function sliceView(
  { id, content }: Message,
  index: number,
  data: Buffer,
  source: boolean,
): Promise<SliceView> {
  const kind = content.slices?.[index]?.kind
  const image = sliceImage(data)
  if (image) return { image }
  const commits = kind === "commits" ? await bundleLog(data) : []
  if (commits.length > 0) return { commits }
  const files = kind === "diff" && !source ? diffFiles(data) : []
  return files.length > 0 ? { files } : sliceText(data, id, index)
}

export function diffFiles(patch: Buffer): DiffFile[] {
  return parsePatch(patch).map(({ path, oldPath, header, binary, hunks }) => {
    const mode = /^new (?:file )?mode (\d+)/m.exec(header)?.[1]
    const isNew = /^new file /m.test(header)
    const notes = [
      isNew && "new",
      /^deleted file /m.test(header) && "deleted",
      oldPath !== path && "renamed",
      binary && "binary",
      mode && !(isNew && mode === PLAIN_MODE) && `mode ${mode}`,
    ]
    return {
      name: oldPath === path ? path : `${oldPath} → ${path}`,
      notes: notes.filter((note) => typeof note === "string"),
      added: hunks.match(/\n\+/g)?.length ?? 0,
      removed: hunks.match(/\n-/g)?.length ?? 0,
      // A change of line ending may be the whole change. git shows it in this way too.
      hunks: Buffer.from(hunks, "latin1").toString().replaceAll("\r", "^M"),
    }
  })
}
