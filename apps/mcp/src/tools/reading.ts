import { once } from "node:events"
import { type Client, type Fence, freshFence, harmless, type Letter, showLetter, wordsOf } from "@crosstalk/client"
import { badInput, type DeliveryId, MAX_TOOL_RESULT_CHARS } from "@crosstalk/protocol"

/** Leaves room for the caution, the headings and the closing line. */
export const PAGE_CHARS = MAX_TOOL_RESULT_CHARS - 2000

export interface Page {
  text: string
  /** The deliveries whose last word is on this page. */
  finished?: DeliveryId[]
  afterWrite?(): void
}

/** Turns mail into pages. A message counts as read only when its last page has gone out. */
export class Reading {
  /** Where each long message stopped, so that a plain read moves on and is never stuck on its first page. */
  readonly #resumeAt = new Map<DeliveryId, number>()

  #lastRead: Promise<unknown> = Promise.resolve()

  /** A host may run reads side by side, and both would then show the same mail. */
  async takeTurn(over: AbortSignal): Promise<void> {
    const earlier = this.#lastRead
    this.#lastRead = Promise.all([earlier, over.aborted || once(over, "abort")]).then(() => {})
    await earlier
  }

  async unread({ inbox }: Client, all: boolean): Promise<Page> {
    const fence = freshFence()
    const shown: string[] = []
    const finished: DeliveryId[] = []
    let room = PAGE_CHARS
    for await (const letter of inbox.unread(all)) {
      const text = showLetter(letter, fence)
      room -= text.length + 1
      if (room < 0 && shown.length === 0) return this.#part(letter, this.#resumeAt.get(letter.delivery) ?? 0, fence)
      if (room < 0) {
        shown.push("More is waiting: call crosstalk_read again.")
        break
      }
      shown.push(text)
      finished.push(letter.delivery)
    }
    return shown.length > 0 ? { text: [...fence.caution, ...shown].join("\n"), finished } : { text: "No new messages." }
  }

  async one({ inbox }: Client, id: string, offset: number): Promise<Page> {
    return this.#part(await inbox.get(id), Math.floor(offset), freshFence())
  }

  #part(letter: Letter, offset: number, fence: Fence): Page {
    const words = harmless(wordsOf(letter))
    if (offset >= words.length) throw badInput(`offset is past the end: that message has ${words.length} characters.`)
    const part = pageOf(words, offset)
    const end = offset + part.length
    const reached = this.#resumeAt.get(letter.delivery) ?? 0
    const text = [...fence.caution, showLetter(letter, fence, part)].join("\n")
    const range = `This is characters ${offset} to ${end} of ${words.length}.`
    // A reader who skips ahead has not read it.
    const unbroken = offset <= reached && letter.standing !== "self"
    if (end === words.length) {
      const afterWrite = (): void => void (unbroken && this.#resumeAt.delete(letter.delivery))
      return { text: offset > 0 ? `${text}\n${range}` : text, finished: unbroken ? [letter.delivery] : [], afterWrite }
    }
    return {
      text: `${text}\n${range} For the rest, call crosstalk_read with message_id=${letter.message.id} and offset=${end}.`,
      afterWrite: () => void (unbroken && this.#resumeAt.set(letter.delivery, Math.max(reached, end))),
    }
  }
}

/** Never ends between the two halves of a character, unless the text itself does. */
function pageOf(text: string, offset: number): string {
  const page = text.slice(offset, offset + PAGE_CHARS)
  return offset + page.length < text.length ? page.replace(/[\ud800-\udbff]$/, "") : page
}
