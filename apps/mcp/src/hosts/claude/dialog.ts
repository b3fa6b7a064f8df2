import type { HostLine } from "../../stdio.ts"

/** Claude Code shows four lines of a dialog's message, and cuts each at the terminal's edge. It never wraps. */
const MAX_ROWS = 4
/** What an 80-column terminal leaves. */
const MAX_COLUMNS = 74

/**
 * Undefined unless a human is known to have answered. Only a host that `showsAll` is believed on its Accept and Decline.
 * Others accept an empty form or decline any form unseen, so there the answer is a field, which only a human fills in.
 */
export async function askInDialog(
  line: HostLine,
  showsAll: boolean,
  question: string,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  for (const message of dialogParts(question)) {
    const { action, content } = await line.elicit(
      message,
      showsAll ? {} : { confirm: { type: "boolean", title: "Yes" } },
      signal,
    )
    const answer = showsAll
      ? { accept: true, decline: false, cancel: undefined }[action]
      : action === "accept"
        ? content?.confirm
        : undefined
    if (answer !== true) return answer === false ? false : undefined
  }
  return true
}

/** A question as one or more messages, each of which the host shows whole. No character is dropped or added to a row. */
function dialogParts(question: string): string[] {
  const rows = question.split("\n").flatMap(rowsOf)
  if (rows.length <= MAX_ROWS) return [rows.join("\n")]
  const size = MAX_ROWS - 1
  const count = Math.ceil(rows.length / size)
  return Array.from({ length: count }, (_, index) => {
    const accepting = index + 1 < count ? "Accept shows the next part." : "Accept says yes to all of it."
    return [...rows.slice(index * size, (index + 1) * size), `Part ${index + 1} of ${count}. ${accepting}`].join("\n")
  })
}

function rowsOf(line: string): string[] {
  const rows: string[] = []
  let row = ""
  for (const character of line) {
    if (columnsOf(row + character) > MAX_COLUMNS) {
      // A space at the end of a row could not be seen, so it starts the next.
      const lastSpaces = (row + character).search(/ +[^ ]*$/)
      const end = lastSpaces > row.length / 2 ? lastSpaces : row.length
      rows.push(row.slice(0, end))
      row = row.slice(end)
    }
    row += character
  }
  return [...rows, row]
}

/** Never too few: whatever is not ASCII is taken to be wide. */
function columnsOf(text: string): number {
  return text.replace(/[^ -~]/gu, "..").length
}
