import { once } from "node:events"
import { type Account, harmless, type ReceivedMessage } from "@crosstalk/client"
import type { DeliveryId } from "@crosstalk/protocol"
import { type Fence, freshFence, isOwnWords, showKeptOut, showLeftUnread, showMessage, wordsOf } from "@crosstalk/text"
import { DIGEST_BLOCK_CHARS, digestLine, showDigest } from "./digest.ts"
import { fold } from "./fold.ts"
import { fitting, PAGE_CHARS, type Page, partOf } from "./page.ts"

/** With more than this waiting, a read is a catch-up. */
const CATCH_UP_ABOVE = 20
/** More than a page can show. */
const MOST_WHOLE = 200
const MOST_IN_DIGEST = 600

interface Gathered {
  messages: ReceivedMessage[]
  catchingUp: boolean
  more: boolean
}

/** Turns unread mail into pages. A message counts as read only when its last page has gone out. */
export class Reading {
  /** Where each long message stopped, so that a plain read moves on and is never stuck on its first page. */
  readonly #resumeAt = new Map<DeliveryId, number>()
  #lastRead: Promise<unknown> = Promise.resolve()

  /** A lock for reads. A host may run two in parallel, and both would show the same mail. */
  async takeTurn(over: AbortSignal): Promise<void> {
    const earlier = this.#lastRead
    this.#lastRead = Promise.all([earlier, over.aborted || once(over, "abort")]).then(() => {})
    await earlier
  }

  async unread(account: Account, all: boolean, keptOut: (received: ReceivedMessage) => boolean): Promise<Page> {
    const left = new Set<DeliveryId>()
    const wanted = (received: ReceivedMessage): boolean => !(keptOut(received) && left.add(received.delivery))
    const page = await this.#pageOf(account, await gather(account, all, wanted))
    const unshown = showLeftUnread(await account.messages.leftUnread())
    const lines = [page.text, left.size > 0 && showKeptOut(left.size), unshown]
    return { ...page, text: lines.filter(Boolean).join("\n") }
  }

  async #pageOf(account: Account, { messages, catchingUp, more }: Gathered): Promise<Page> {
    if (messages.length === 0) return { text: "No new messages." }
    const fence = freshFence(isOwnWords(messages))
    const { kept, folded, lines } = fold(messages)
    const inFull = kept.filter(({ intent, item }) => !catchingUp || item?.state === "open" || intent !== "fyi")

    const texts = catchingUp ? ["This is a catch-up: open items first."] : []
    const finished: ReceivedMessage[] = []
    let charsLeft = PAGE_CHARS - lines.join("\n").length
    for (const bare of inFull) {
      const received = await account.messages.withContext(bare)
      const text = showMessage(received, fence)
      charsLeft -= text.length + 1
      if (charsLeft < 0 && finished.length === 0)
        return this.one(received, this.#resumeAt.get(received.delivery) ?? 0, fence)
      if (charsLeft < 0) break
      texts.push(text)
      finished.push(received)
    }

    const rest = kept.filter((received) => !inFull.includes(received)).map(digestLine)
    charsLeft -= new Set(rest.map(({ received }) => received.from + received.room)).size * DIGEST_BLOCK_CHARS
    const digest = rest.slice(
      0,
      fitting(
        rest.map(({ line }) => line),
        charsLeft,
      ).length,
    )
    finished.push(...digest.filter(({ whole }) => whole).map(({ received }) => received))
    const skimmed = [...folded, ...digest.filter(({ whole }) => !whole).map(({ received }) => received)]
    const shown = [...finished, ...skimmed]
    const onward = more || shown.length < messages.length ? ["More is waiting: call crosstalk_read again."] : []
    const text = [...fence.caution, ...texts, ...showDigest(digest, fence), ...lines, ...onward].join("\n")
    return { text, shown, finished, skimmed }
  }

  one(received: ReceivedMessage, offset: number, fence: Fence = freshFence(isOwnWords([received]))): Page {
    const words = harmless(wordsOf(received))
    const { part, end, range } = partOf(words, offset)
    const reached = this.#resumeAt.get(received.delivery) ?? 0
    const text = [...fence.caution, showMessage(received, fence, part)].join("\n")
    // A reader who skipped part of the message has not read it.
    const unbroken = offset <= reached && !received.own
    if (end === words.length) {
      const afterWrite = (): void => void (unbroken && this.#resumeAt.delete(received.delivery))
      return {
        text: offset > 0 ? `${text}\n${range}` : text,
        shown: [received],
        finished: unbroken ? [received] : [],
        afterWrite,
      }
    }
    return {
      text: `${text}\n${range} For the rest, call crosstalk_read with message_id=${received.message.id} and offset=${end}.`,
      shown: [received],
      afterWrite: () => void (unbroken && this.#resumeAt.set(received.delivery, Math.max(reached, end))),
    }
  }
}

/** In stored order. A catch-up puts open items first, then pressing mail, then the rest. */
async function gather(
  account: Account,
  all: boolean,
  wanted: (received: ReceivedMessage) => boolean,
): Promise<Gathered> {
  const first = async (count: number, only?: "items" | "pressing" | "rest"): Promise<ReceivedMessage[]> => {
    const taken: ReceivedMessage[] = []
    for await (const received of account.messages.unread(all, only))
      if (wanted(received) && taken.push(received) === count) break
    return taken
  }
  const few = await first(CATCH_UP_ABOVE + 1)
  if (few.length <= CATCH_UP_ABOVE) return { messages: few, catchingUp: false, more: false }
  const [items, pressing, rest] = await Promise.all([
    first(MOST_WHOLE, "items"),
    first(MOST_WHOLE, "pressing"),
    first(MOST_IN_DIGEST, "rest"),
  ])
  const isOpen = ({ item }: ReceivedMessage): boolean => item?.state === "open"
  const more = Math.max(items.length, pressing.length) === MOST_WHOLE || rest.length === MOST_IN_DIGEST
  return {
    messages: [...items.filter(isOpen), ...items.filter((received) => !isOpen(received)), ...pressing, ...rest],
    catchingUp: true,
    more,
  }
}
