import { badInput, checkSize, MAX_LABEL_CHARS, MAX_SLICES } from "@crosstalk/protocol"
import { type Attachment, textAttachment, withCommits } from "./attachment.ts"
import { diffAttachment } from "./diff.ts"
import { fileAttachment, type HumanAgrees } from "./file.ts"

/** Only the host knows its transcript, so `turns` arrive here as text. */
export type SliceRequest =
  | { kind: "diff"; ref?: string }
  | { kind: "file"; path: string; humanAgrees?: HumanAgrees }
  | { kind: "text" | "turns"; label?: string; content: string }

export function checkSliceCount(count: number): void {
  if (count > MAX_SLICES) throw badInput(`Not sent: ${count} slices are over the limit of ${MAX_SLICES} for a message.`)
}

/** Builds every one or throws: a slice is never left out. */
export async function buildSlices(folder: string, requests: SliceRequest[] = []): Promise<Attachment[]> {
  checkSliceCount(requests.length)
  const attachments: Attachment[] = []
  for (const request of requests) attachments.push(await build(folder, request))
  return withCommits(attachments)
}

function build(folder: string, request: SliceRequest): Attachment | Promise<Attachment> {
  if (request.kind === "diff") return diffAttachment(folder, request.ref)
  if (request.kind === "file") return fileAttachment(folder, request.path, request.humanAgrees)
  const { kind, label = `the ${kind} slice`, content } = request
  checkSize("a slice's label", label.length, MAX_LABEL_CHARS, "characters")
  return textAttachment(kind, label, Buffer.from(content))
}
