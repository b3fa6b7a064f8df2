import { type Account, type ConversationSummary, DECISIONS, type ListedMessage, matchesIn } from "@crosstalk/client"
import { explain } from "@crosstalk/text"
import * as z from "zod"
import type { List, Marks, MessageView, Row } from "../view.ts"
import { filedDecisions, filedKey, filedView, withLinks } from "./decisions.ts"
import { messageView, partyOf, threadNameOf } from "./message-view.ts"

/** The inbox shows only the newest of what waits, so that other new mail stays in sight. */
const WAITING_SHOWN = 5
const LINE_CHARS = 200
const CHARS_BEFORE_MATCH = 16

/** With `words`, it is a search of everything. */
export const ListQuery = z.object({
  view: z.enum(["inbox", "me", "them", "decisions"]),
  room: z.string().optional(),
  unread: z.boolean().optional(),
  words: z.string().optional(),
  limit: z.int().positive(),
})
type ListQuery = z.infer<typeof ListQuery>

export async function listOf(account: Account, { view, room, unread, words, limit }: ListQuery): Promise<List> {
  const { conversations } = account.messages
  if (words) return messageList(account, await conversations.search(words, limit + 1), limit, words)
  if (view === "decisions") return messageList(account, await conversations.decisions(limit + 1), limit)
  const rowsOn = async (shelf: Parameters<typeof conversations.list>[0], most: number): Promise<Row[]> =>
    threadRows(account, await conversations.list(shelf, room, most))

  const shelf = view === "me" ? "onMe" : view === "them" ? "onThem" : unread ? "unread" : "all"
  const rows = await rowsOn(shelf, limit + 1)
  const more = rows.length > limit
  if (shelf !== "all")
    return { sections: [{ name: view === "inbox" ? "recent" : view, rows: rows.slice(0, limit) }], more }

  const queued = (await conversations.queued()).filter(({ message }) => !room || message.room?.id === room).reverse()
  const sections: List["sections"] = [
    { name: "queued", rows: await threadRows(account, queued.map(alone)) },
    { name: "me", rows: await rowsOn("onMe", WAITING_SHOWN) },
    { name: "them", rows: await rowsOn("onThem", WAITING_SHOWN) },
    { name: "recent", rows: rows.slice(0, limit) },
  ]
  const seen = new Set<string>()
  const isNew = ({ key }: Row): boolean => !seen.has(key) && !!seen.add(key)
  return { sections: sections.map(({ name, rows }) => ({ name, rows: rows.filter(isNew) })), more }
}

function alone(listed: ListedMessage): ConversationSummary {
  return { first: listed, last: listed, lead: listed, count: 1, unread: listed.unread }
}

async function threadRows(account: Account, summaries: ConversationSummary[]): Promise<Row[]> {
  const leads = await withLinks(
    account,
    summaries.map(({ lead }) => messageView(account, lead)),
  )
  return summaries.map(({ first, last, lead, count, unread }, index) => {
    const name = threadNameOf(first)
    return {
      ...{ key: first.conversation, party: partyOf(account, first), from: last.from, count, unread },
      outgoing: last.outgoing,
      title: name ?? lineOf(first.message.content.text, 0),
      preview: lineOf(last.message.content.text, count === 1 && !name ? 1 : 0),
      literal: { title: name !== undefined },
      time: last.storedAt.toISOString(),
      attached: [first, last, lead].some(({ message }) => message.content.slices?.length),
      marks: marksOf(leads[index] as MessageView),
    }
  })
}

/** A row for each message, and for each entry of DECISIONS.md that did not come as mail. */
async function messageList(account: Account, found: ListedMessage[], limit: number, words?: string): Promise<List> {
  const mail = found.slice(0, limit)
  const { hits, problem } = await filedDecisions(account, words)
  const mailed = await account.messages.conversations.find(hits.flatMap(({ id }) => id ?? []))
  const mailedIds = new Set(mailed.map(({ message }) => message.id))
  const unmailed = hits.filter(({ id }) => !id || !mailedIds.has(id))
  const filed = unmailed.slice(0, limit)
  const views = await withLinks(account, [...mail.map((each) => messageView(account, each)), ...filed.map(filedView)])
  const places = [
    ...mail.map((each) => ({ key: each.conversation, at: each.message.id, party: partyOf(account, each) })),
    ...filed.map((entry) => ({ key: filedKey(entry), party: entry.by ?? DECISIONS })),
  ]
  const rows = places.map((place, index) => ({ ...place, ...messageRow(views[index] as MessageView, words) }))
  return {
    sections: [
      { name: "mail", rows: rows.slice(0, mail.length) },
      { name: "filed", rows: rows.slice(mail.length) },
    ],
    more: found.length > limit || unmailed.length > limit,
    note: problem && `${DECISIONS} is left out. ${explain(problem)}`,
  }
}

function messageRow(view: MessageView, words: string | undefined): Omit<Row, "key" | "party"> {
  const { from, outgoing, unread, text, handoff, decision, slices, replaces } = view
  const title = lineOf(text, 0)
  const paths = [...(handoff?.files ?? []), ...slices.flatMap(({ label, files = [] }) => [label, ...files])]
  const whole = [text, handoff?.done, handoff?.left, decision?.rationale, ...paths].join(" ").replace(/\s+/g, " ")
  const matches = words ? matchesIn(whole, words) : []
  const firstAt = Math.min(...matches.map(({ at }) => at))
  const start = firstAt - CHARS_BEFORE_MATCH
  const excerpt = matches.length > 0 && start > 0 && `…${whole.slice(start, start + LINE_CHARS)}`
  return {
    ...{ from, outgoing, unread, title, time: view.at, count: 1, attached: slices.length > 0, marks: marksOf(view) },
    preview:
      excerpt ||
      (replaces ? `Replaces: ${lineOf(replaces.text, 0)}` : lineOf(text, 1) || lineOf(decision?.rationale ?? "", 0)),
    literal: { preview: !!excerpt },
    matches: matches.map(({ spelling }) => spelling),
  }
}

function marksOf(view: MessageView): Marks {
  const { kind, intent, outcome, state, taker, standing, standIn, waitsOn, isAnswer, queued, replacedBy } = view
  return { kind, intent, outcome, state, taker, standing, standIn, waitsOn, isAnswer, queued, replacedBy }
}

function lineOf(text: string, index: number): string {
  const lines = text.split("\n").filter((line) => line.trim() && !line.startsWith("```"))
  return (lines[index] ?? "").trim().slice(0, LINE_CHARS)
}
