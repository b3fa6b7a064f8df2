import type { HostLine } from "../../stdio.ts"

/** What an 80-column terminal leaves. */
const MAX_COLUMNS = 74
/** It opens on No, so that an Enter meant for a draft agrees to nothing. */
const YES_FIELD = { confirm: { type: "boolean", title: "Yes", default: false } } as const

/** Undefined unless a human is known to have answered. */
export type Ask = (message: string, signal: AbortSignal) => Promise<boolean | undefined>

/** Some hosts accept an empty form, or decline any form, unseen. So the answer is a field, which only a human fills in. */
export function askInForm(line: HostLine): Ask {
  return async (message, signal) => {
    const { action, content } = await line.elicit(message, YES_FIELD, signal)
    return action === "accept" && typeof content?.confirm === "boolean" ? content.confirm : undefined
  }
}

/** Puts questions to the human one at a time, each in as many parts as it takes for all of it to be seen. */
export class Dialogs {
  readonly #ask: Ask
  readonly #maxRows: number
  readonly #onFailure: (error: unknown) => undefined
  #asking: Promise<boolean | undefined> = Promise.resolve(undefined)

  constructor(ask: Ask, maxRows: number, onFailure: (error: unknown) => undefined) {
    this.#ask = ask
    this.#maxRows = maxRows
    this.#onFailure = onFailure
  }

  ask(question: string, signal: AbortSignal): Promise<boolean | undefined> {
    this.#asking = this.#asking.then(() => this.#askInParts(question, signal)).catch(this.#onFailure)
    return this.#asking
  }

  async #askInParts(question: string, signal: AbortSignal): Promise<boolean | undefined> {
    for (const message of partsOf(question, this.#maxRows)) {
      const answer = await this.#ask(message, signal)
      if (answer !== true) return answer
    }
    return true
  }
}

/** No character is dropped or added to a row. */
function partsOf(question: string, maxRows: number): string[] {
  const rows = question.split("\n").flatMap(rowsOf)
  if (rows.length <= maxRows) return [rows.join("\n")]
  const size = maxRows - 1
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
