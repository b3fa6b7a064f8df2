import { isUtf8 } from "node:buffer"
import type { RandomId } from "@crosstalk/protocol"
import { harmless } from "./fence.ts"

/** A slice's bytes as text, with a note where that is not the whole truth. */
export function sliceText(data: Buffer, id: RandomId, index: number): { text?: string; note?: string } {
  const save = `crosstalk slice ${id} ${index} --out FILE saves its exact bytes.`
  if (data.includes(0)) return { note: `This slice is binary or UTF-16, so it is not shown. ${save}` }
  const text = harmless(new TextDecoder().decode(data))
  return isUtf8(data) ? { text } : { text, note: `Parts of this slice are not UTF-8, and show as \ufffd. ${save}` }
}
