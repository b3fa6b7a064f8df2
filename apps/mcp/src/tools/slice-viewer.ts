import { type Client, downloadSlice, freshFence, type Letter, sliceText } from "@crosstalk/client"
import { type Page, partOf } from "./page.ts"

/** Keeps the last slice, so that paging through it fetches it once. */
export class SliceViewer {
  #last: { key: string; letter: Letter; text?: string; note?: string } | undefined

  async page({ inbox, uplink }: Client, typedId: string, index: number, offset: number): Promise<Page> {
    const key = `${typedId} ${index}`
    if (this.#last?.key !== key) {
      const letter = await inbox.get(typedId)
      const { data } = await downloadSlice(uplink, letter.message, index)
      this.#last = { key, letter, ...sliceText(data, letter.message.id, index) }
    }
    const { letter, text, note } = this.#last
    if (text === undefined) return { text: note ?? "" }
    const fence = freshFence()
    const { part, end, range } = partOf(text, offset)
    const paging = end < text.length ? `${range} For more, call again with offset=${end}.` : offset > 0 && range
    const heading = `from=${letter.from} id=${letter.message.id} slice ${index}`
    return {
      text: [...fence.caution, heading, fence.quote(part), note, paging].filter(Boolean).join("\n"),
      shown: [letter],
    }
  }
}
