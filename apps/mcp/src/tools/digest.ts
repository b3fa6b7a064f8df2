import { harmless, oneLine, type ReceivedMessage, shortened } from "@crosstalk/client"
import { groupBy } from "@crosstalk/protocol"
import { bodyOf, type Fence, lateness } from "@crosstalk/text"

const MAX_LINE_CHARS = 300

export interface DigestLine {
  received: ReceivedMessage
  line: string
  whole: boolean
}

/** A message by its id and its first line. */
export function digestLine(received: ReceivedMessage): DigestLine {
  const { id, kind, outcome, replyTo } = received.message
  const body = harmless(bodyOf(received)).trim()
  const first = shortened(oneLine(body.split("\n", 1)[0] ?? ""), MAX_LINE_CHARS)
  const whole = !body.includes("\n") && body.length <= MAX_LINE_CHARS
  const what = outcome ? `(${outcome} ${replyTo}) ` : kind === "message" ? "" : `(${kind}) `
  const late = received.writtenAt ? `(${lateness(received)}) ` : ""
  return { received, whole, line: `id=${id} ${whole ? "" : "[+] "}${late}${what}${first}` }
}

/** One fence a sender and one line a message, so that nobody's text can pass for another's. */
export function showDigest(lines: DigestLine[], fence: Fence): string[] {
  const bySender = groupBy(
    lines,
    ({ received }) =>
      `from=${received.from}${received.room ? ` room=${received.room}` : ""}${received.standing === "peer" ? "" : ` (${received.standing === "self" ? "your user's own session" : received.standing})`}`,
  )
  const legend = lines.every(({ whole }) => whole) ? "" : "; [+] has more, which message_id shows"
  const blocks = [...bySender].map(([from, own]) => `${from}\n${fence.quote(own.map(({ line }) => line).join("\n"))}`)
  return blocks.length > 0 ? [`The rest, by first line${legend}:`, ...blocks] : []
}

/** What a sender's heading and fence add to a digest. */
export const DIGEST_BLOCK_CHARS = 120
