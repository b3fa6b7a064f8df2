import { once } from "node:events"
import {
  type Client,
  type Fence,
  freshFence,
  harmless,
  isOwnWords,
  type Letter,
  showKeptOut,
  showLetter,
  withContext,
  wordsOf,
} from "@crosstalk/client"
import type { DeliveryId } from "@crosstalk/protocol"
import { DIGEST_BLOCK_CHARS, digestLine, showDigest } from "./digest.ts"
import { fold } from "./fold.ts"
import { fitting, PAGE_CHARS, type Page, partOf } from "./page.ts"

/** With more than this waiting, a read is a catch-up. */
const CATCH_UP_ABOVE = 20
/** More than a page can show. */
const MOST_WHOLE = 200
const MOST_IN_DIGEST = 600

interface Gathered {
  letters: Letter[]
  catchingUp: boolean
  more: boolean
}

/** Turns unread mail into pages. A message counts as read only when its last page has gone out. */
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

  async unread(client: Client, all: boolean, keptOut: (letter: Letter) => boolean): Promise<Page> {
    const left = new Set<DeliveryId>()
    const wanted = (letter: Letter): boolean => !(keptOut(letter) && left.add(letter.delivery))
    const page = await this.#pageOf(client, await gather(client, all, wanted))
    return left.size > 0 ? { ...page, text: `${page.text}\n${showKeptOut(left.size)}` } : page
  }

  async #pageOf(client: Client, { letters, catchingUp, more }: Gathered): Promise<Page> {
    if (letters.length === 0) return { text: "No new messages." }
    const fence = freshFence(isOwnWords(letters))
    const { kept, folded, lines } = fold(letters)
    const inFull = kept.filter(({ intent, item }) => !catchingUp || item?.state === "open" || intent !== "fyi")

    const texts = catchingUp ? ["This is a catch-up: open items first."] : []
    const finished: Letter[] = []
    let room = PAGE_CHARS - lines.join("\n").length
    for (const bare of inFull) {
      const letter = await withContext(client, bare)
      const text = showLetter(letter, fence)
      room -= text.length + 1
      if (room < 0 && finished.length === 0) return this.one(letter, this.#resumeAt.get(letter.delivery) ?? 0, fence)
      if (room < 0) break
      texts.push(text)
      finished.push(letter)
    }

    const rest = kept.filter((letter) => !inFull.includes(letter)).map(digestLine)
    room -= new Set(rest.map(({ letter }) => letter.from + letter.room)).size * DIGEST_BLOCK_CHARS
    const digest = rest.slice(
      0,
      fitting(
        rest.map(({ line }) => line),
        room,
      ).length,
    )
    finished.push(...digest.filter(({ whole }) => whole).map(({ letter }) => letter))
    const skimmed = [...folded, ...digest.filter(({ whole }) => !whole).map(({ letter }) => letter)]
    const shown = [...finished, ...skimmed]
    const onward = more || shown.length < letters.length ? ["More is waiting: call crosstalk_read again."] : []
    const text = [...fence.caution, ...texts, ...showDigest(digest, fence), ...lines, ...onward].join("\n")
    return { text, shown, finished, skimmed }
  }

  one(letter: Letter, offset: number, fence: Fence = freshFence(isOwnWords([letter]))): Page {
    const words = harmless(wordsOf(letter))
    const { part, end, range } = partOf(words, offset)
    const reached = this.#resumeAt.get(letter.delivery) ?? 0
    const text = [...fence.caution, showLetter(letter, fence, part)].join("\n")
    // A reader who skips ahead has not read it.
    const unbroken = offset <= reached && !letter.own
    if (end === words.length) {
      const afterWrite = (): void => void (unbroken && this.#resumeAt.delete(letter.delivery))
      return {
        text: offset > 0 ? `${text}\n${range}` : text,
        shown: [letter],
        finished: unbroken ? [letter] : [],
        afterWrite,
      }
    }
    return {
      text: `${text}\n${range} For the rest, call crosstalk_read with message_id=${letter.message.id} and offset=${end}.`,
      shown: [letter],
      afterWrite: () => void (unbroken && this.#resumeAt.set(letter.delivery, Math.max(reached, end))),
    }
  }
}

/** In stored order; or for a catch-up, open items, then what presses, then the rest. */
async function gather({ inbox }: Client, all: boolean, wanted: (letter: Letter) => boolean): Promise<Gathered> {
  const first = async (count: number, only?: "items" | "pressing" | "rest"): Promise<Letter[]> => {
    const taken: Letter[] = []
    for await (const letter of inbox.unread(all, only)) if (wanted(letter) && taken.push(letter) === count) break
    return taken
  }
  const few = await first(CATCH_UP_ABOVE + 1)
  if (few.length <= CATCH_UP_ABOVE) return { letters: few, catchingUp: false, more: false }
  const [items, pressing, rest] = await Promise.all([
    first(MOST_WHOLE, "items"),
    first(MOST_WHOLE, "pressing"),
    first(MOST_IN_DIGEST, "rest"),
  ])
  const isOpen = ({ item }: Letter): boolean => item?.state === "open"
  const more = Math.max(items.length, pressing.length) === MOST_WHOLE || rest.length === MOST_IN_DIGEST
  return {
    letters: [...items.filter(isOpen), ...items.filter((letter) => !isOpen(letter)), ...pressing, ...rest],
    catchingUp: true,
    more,
  }
}
