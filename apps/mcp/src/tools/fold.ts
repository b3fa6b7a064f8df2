import { plural, type ReceivedMessage } from "@crosstalk/client"

export interface Folded {
  kept: ReceivedMessage[]
  folded: ReceivedMessage[]
  /** A summary of the folded messages. */
  lines: string[]
}

/** Keeps the line of ids short. The rest are folded by the next read. */
const MAX_FOLDED = 40

/** Sets aside what needs nothing any more: withdrawn items, withdrawals that give no reason, and replaced decisions. */
export function fold(messages: ReceivedMessage[]): Folded {
  const withdrawn = messages.filter(({ item }) => item?.state === "withdrawn")
  const replacedIds = new Set(
    messages.flatMap(({ standing, message: { id, content } }) =>
      standing === "stranger" || content.decision?.supersedes === id ? [] : [content.decision?.supersedes],
    ),
  )
  const replaced = messages.filter(({ message }) => message.kind === "decision" && replacedIds.has(message.id))
  const withdrawalsOf = (items: ReceivedMessage[]): ReceivedMessage[] =>
    messages.filter(
      ({ message }) =>
        message.outcome === "withdraw" &&
        !message.content.text.trim() &&
        items.some((item) => item.message.id === message.replyTo),
    )

  const listed = withdrawn.slice(0, MAX_FOLDED)
  const folded = [...listed, ...withdrawalsOf(listed), ...replaced.slice(0, MAX_FOLDED)]
  const aside = new Set([...folded, ...withdrawn, ...withdrawalsOf(withdrawn)])
  const line = (group: ReceivedMessage[], what: string): string[] =>
    group.length > 0
      ? [
          `Folded away, ${plural(group.length, "message")} ${what}: ${group.map(({ message }) => `id=${message.id}`).join(" ")}`,
        ]
      : []
  return {
    kept: messages.filter((received) => !aside.has(received)),
    folded,
    lines: [
      ...line(listed, "withdrawn, with nothing to answer"),
      ...line(replaced.slice(0, MAX_FOLDED), "replaced by a later decision"),
    ],
  }
}
