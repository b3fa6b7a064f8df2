import type { MessageView } from "../view.ts"
import type { State } from "./api.ts"

export interface Thread {
  key: string
  party: string
  title: string
  /** Oldest first. */
  messages: MessageView[]
  last: MessageView
  /** The message that says what the thread is about now. */
  lead: MessageView
  waitsOn?: "me" | "them"
  unread: boolean
}

export type Room = State["rooms"][number]

export const VIEWS = {
  inbox: "Inbox",
  me: "Waiting on you",
  them: "Waiting on others",
  decisions: "Decisions",
  people: "People",
}
export type View = keyof typeof VIEWS

const MAX_LINE_CHARS = 200

/** Newest first. Of two copies of a message, the later in the list counts. */
export function threadsOf(messages: MessageView[]): Thread[] {
  const groups = new Map<string, MessageView[]>()
  const distinct = [...new Map(messages.map((message) => [message.id, message])).values()]
  for (const message of distinct.sort((a, b) => a.position - b.position))
    groups.set(message.thread, [...(groups.get(message.thread) ?? []), message])
  return [...groups].map(([key, group]) => threadOf(key, group)).sort((a, b) => b.last.position - a.last.position)
}

function threadOf(key: string, messages: MessageView[]): Thread {
  const [first, last] = [messages[0], messages.at(-1)] as [MessageView, MessageView]
  const onMe = messages.find((message) => waitsOnMe(message) || (message.unread && message.intent === "blocking"))
  const onThem = messages.find(({ outcomes }) => outcomes.includes("withdraw"))
  return {
    ...{ key, messages, last, party: first.party },
    title: first.threadName ?? (lineOf(first) || "No text"),
    lead: onMe ?? onThem ?? first,
    waitsOn: onMe ? "me" : onThem && "them",
    unread: messages.some(({ unread }) => unread),
  }
}

export function waitsOnMe({ outcomes }: MessageView): boolean {
  return outcomes.some((outcome) => outcome !== "withdraw")
}

/** The threads of a view, under their headings. */
export function sectionsOf(view: View, threads: Thread[]): [string, Thread[]][] {
  const waitingOn = (who: Thread["waitsOn"]): Thread[] => threads.filter(({ waitsOn }) => waitsOn === who)
  if (view === "decisions")
    return [["", threads.filter(({ messages }) => messages.some(({ kind }) => kind === "decision"))]]
  if (view === "me" || view === "them") return [["", waitingOn(view)]]
  return [
    [VIEWS.me, waitingOn("me")],
    [VIEWS.them, waitingOn("them")],
    ["Recent", waitingOn(undefined)],
  ]
}

/** One line of a message's text, without the commonest Markdown marks. */
export function lineOf({ text }: MessageView, skip = 0): string {
  const lines = text.split("\n").filter((line) => line.trim() && !line.startsWith("```"))
  return (lines[skip] ?? "").slice(0, MAX_LINE_CHARS).replace(/^\s*(#+|[-*>])\s+|\*\*|`/g, "")
}
