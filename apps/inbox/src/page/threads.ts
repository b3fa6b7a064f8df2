import type { LetterView } from "../view.ts"
import type { State } from "./api.ts"

export interface Thread {
  key: string
  party: string
  title: string
  /** Oldest first. */
  letters: LetterView[]
  last: LetterView
  /** The letter that says what the thread is about now. */
  lead: LetterView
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

/** Newest first. Of two copies of a letter, the later in the list counts. */
export function threadsOf(letters: LetterView[]): Thread[] {
  const groups = new Map<string, LetterView[]>()
  const distinct = [...new Map(letters.map((letter) => [letter.id, letter])).values()]
  for (const letter of distinct.sort((a, b) => a.position - b.position))
    groups.set(letter.thread, [...(groups.get(letter.thread) ?? []), letter])
  return [...groups].map(([key, group]) => threadOf(key, group)).sort((a, b) => b.last.position - a.last.position)
}

function threadOf(key: string, letters: LetterView[]): Thread {
  const [first, last] = [letters[0], letters.at(-1)] as [LetterView, LetterView]
  const onMe = letters.find((letter) => waitsOnMe(letter) || (letter.unread && letter.intent === "blocking"))
  const onThem = letters.find(({ outcomes }) => outcomes.includes("withdraw"))
  return {
    ...{ key, letters, last, party: first.party },
    title: first.threadName ?? (lineOf(first) || "No text"),
    lead: onMe ?? onThem ?? first,
    waitsOn: onMe ? "me" : onThem && "them",
    unread: letters.some(({ unread }) => unread),
  }
}

export function waitsOnMe({ outcomes }: LetterView): boolean {
  return outcomes.some((outcome) => outcome !== "withdraw")
}

/** The threads of a view, under their headings. */
export function sectionsOf(view: View, threads: Thread[]): [string, Thread[]][] {
  const waitingOn = (who: Thread["waitsOn"]): Thread[] => threads.filter(({ waitsOn }) => waitsOn === who)
  if (view === "decisions")
    return [["", threads.filter(({ letters }) => letters.some(({ kind }) => kind === "decision"))]]
  if (view === "me" || view === "them") return [["", waitingOn(view)]]
  return [
    [VIEWS.me, waitingOn("me")],
    [VIEWS.them, waitingOn("them")],
    ["Recent", waitingOn(undefined)],
  ]
}

/** One line of a letter's text, without the commonest Markdown marks. */
export function lineOf({ text }: LetterView, skip = 0): string {
  const lines = text.split("\n").filter((line) => line.trim() && !line.startsWith("```"))
  return (lines[skip] ?? "").slice(0, MAX_LINE_CHARS).replace(/^\s*(#+|[-*>])\s+|\*\*|`/g, "")
}
