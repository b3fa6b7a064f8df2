import { bodyOf, type Fence, harmless, type Letter, oneLine, shortened } from "@crosstalk/client"
import { groupBy } from "@crosstalk/protocol"

const MAX_LINE_CHARS = 300

export interface DigestLine {
  letter: Letter
  line: string
  whole: boolean
}

/** A letter by its id and its first line. */
export function digestLine(letter: Letter): DigestLine {
  const { id, kind, outcome, replyTo } = letter.message
  const body = harmless(bodyOf(letter)).trim()
  const first = shortened(oneLine(body.split("\n", 1)[0] ?? ""), MAX_LINE_CHARS)
  const whole = !body.includes("\n") && body.length <= MAX_LINE_CHARS
  const what = outcome ? `(${outcome} ${replyTo}) ` : kind === "message" ? "" : `(${kind}) `
  return { letter, whole, line: `id=${id} ${whole ? "" : "[+] "}${what}${first}` }
}

/** One fence a sender and one line a letter, so that nobody's text can pass for another's. */
export function showDigest(lines: DigestLine[], fence: Fence): string[] {
  const bySender = groupBy(
    lines,
    ({ letter }) =>
      `from=${letter.from}${letter.room ? ` room=${letter.room}` : ""}${letter.standing === "peer" ? "" : ` (${letter.standing === "self" ? "your user's own session" : letter.standing})`}`,
  )
  const legend = lines.every(({ whole }) => whole) ? "" : "; [+] has more, which message_id shows"
  const blocks = [...bySender].map(([from, own]) => `${from}\n${fence.quote(own.map(({ line }) => line).join("\n"))}`)
  return blocks.length > 0 ? [`The rest, by first line${legend}:`, ...blocks] : []
}

/** What a sender's heading and fence add to a digest. */
export const DIGEST_BLOCK_CHARS = 120
