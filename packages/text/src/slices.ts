import { decodeText, harmless } from "@crosstalk/client"
import type { RandomId } from "@crosstalk/protocol"

/** The magic bytes of each image format that models and browsers accept. The sender's label is not trusted. */
const IMAGES = { png: /^.PNG\r\n/s, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s }

export function sliceImage(data: Buffer): { mimeType: string; data: string } | undefined {
  const [format] = Object.entries(IMAGES).find(([, start]) => start.test(data.toString("latin1", 0, 12))) ?? []
  return format ? { mimeType: `image/${format}`, data: data.toString("base64") } : undefined
}

/** A slice's bytes as text, with a note if they are binary or did not decode cleanly. */
export function sliceText(data: Buffer, id: RandomId, index: number): { text?: string; note?: string } {
  const save = `crosstalk slice ${id} ${index} --out FILE saves its exact bytes.`
  const decoded = decodeText(data)
  if (!decoded) return { note: `This slice is binary, or UTF-16 with no byte order mark, so it is not shown. ${save}` }
  const text = harmless(decoded.text)
  return decoded.lossy ? { text, note: `Parts of this slice are not UTF-8, and show as \ufffd. ${save}` } : { text }
}
