/** The ways of looking at mail that consume nothing. */
import {
  type Account,
  type Fence,
  type Found,
  folded,
  freshFence,
  harmless,
  mergeFound,
  type ReceivedMessage,
  searchDecisions,
  shortened,
} from "@crosstalk/client"
import { bodyOf, showDecisionHit, showDecisionReach, showMessage, showReach, wordsOf } from "@crosstalk/text"
import { fitting, type Page } from "./page.ts"

const MAX_PREVIEW_CHARS = 4000
const MAX_HIT_CHARS = 300
const MAX_DECISION_CHARS = 600

export async function openPage(account: Account, offset: number): Promise<Page> {
  const fence = freshFence()
  const items = await account.messages.open()
  const ordered = [...items.filter(({ own }) => !own), ...items.filter(({ own }) => own)]
  const rest = ordered.slice(offset)
  const texts = fitting(
    rest.map((received, index) => {
      const title = received.own ? "You wait on:" : "Waiting on you:"
      const startsSection = index === 0 || received.own !== rest[index - 1]?.own
      return `${startsSection ? `${title}\n` : ""}${preview(received, fence)}`
    }),
  )
  if (texts.length === 0) return { text: "Nothing is open." }
  const onward = texts.length < rest.length ? [`More is open: call again with offset=${offset + texts.length}.`] : []
  return { text: [...fence.caution, ...texts, ...onward].join("\n"), shown: rest.slice(0, texts.length) }
}

export async function searchPage(account: Account, words: string, before: number | undefined): Promise<Page> {
  const { mail, decisions } = mergeFound(
    await account.messages.search(words, before),
    await searchDecisions(account.workspace.folder, words),
    before === undefined,
  )
  const fence = freshFence()
  const hits = [
    ...decisions.hits.map((hit) => showDecisionHit(hit, fence, MAX_DECISION_CHARS)),
    ...mail.messages.map((received) => showMessage(received, fence, excerpt(received, words))),
  ]
  const page = foundPage(mail, hits, fence)
  return { ...page, text: [page.text, showDecisionReach(decisions)].filter(Boolean).join("\n") }
}

export async function threadPage(account: Account, name: string, before: number | undefined): Promise<Page> {
  const found = await account.messages.thread(name, before)
  const fence = freshFence()
  const texts = fitting(found.messages.map((received) => preview(received, fence)))
  const leftOver = found.messages[texts.length]
  const messages = found.messages.slice(0, texts.length)
  return foundPage({ ...found, messages, next: leftOver ? leftOver.position + 1 : found.next }, texts.reverse(), fence)
}

/** The first line, and the first that holds the first word. */
function excerpt(received: ReceivedMessage, words: string): string {
  const lines = harmless(bodyOf(received)).trim().split("\n")
  const [word = ""] = folded(words).trim().split(/\s+/)
  const telling = new Set([lines[0], lines.find((line) => folded(line).includes(word))])
  const text = [...telling].flatMap((line) => (line ? shortened(line, MAX_HIT_CHARS) : [])).join("\n")
  return text.split("\n").length < lines.length ? `${text}\n…` : text
}

function preview(received: ReceivedMessage, fence: Fence): string {
  const words = harmless(wordsOf(received))
  const text = showMessage(received, fence, shortened(words, MAX_PREVIEW_CHARS))
  return words.length > MAX_PREVIEW_CHARS ? `${text}\nThere is more of it, which message_id shows.` : text
}

function foundPage(found: Found, texts: string[], fence: Fence): Page {
  const reach = showReach(found, (next) => `To look further back, call again with offset=${next}.`)
  return { text: [...(texts.length > 0 ? fence.caution : []), ...texts, reach].join("\n"), shown: found.messages }
}
