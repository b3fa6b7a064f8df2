import { appendFileSync, readFileSync, renameSync, rmSync } from "node:fs"
import { groupBy, type Message, randomId } from "@crosstalk/protocol"
import { excerptOf, plural } from "../base/strings.ts"
import { tryWrite } from "./client-log.ts"
import { ifPresent, PRIVATE_FILE } from "./files.ts"
import { homePath } from "./home.ts"

const MAX_ANSWERS_SHOWN = 5

interface Unattended {
  from: string
  message: Message
}

/**
 * What agents read and stand-ins answered with nobody at the keyboard. On disk, since the next prompt may be on
 * Monday, in another session.
 */
export class AwayLog {
  readonly #home: string
  readonly #read: string
  readonly #answered: string
  /** The lines that the disk would not take, by file. Only this session can show them. */
  readonly #unsaved = new Map<string, string[]>()

  constructor(home: string) {
    this.#home = home
    this.#read = homePath(home, "readWhileAway")
    this.#answered = homePath(home, "answeredWhileAway")
  }

  add(messages: Unattended[]): void {
    this.#append(
      this.#read,
      messages.map(({ from, message }) => `${from} ${message.kind}`),
    )
  }

  addAnswer({ from, message }: Unattended, answer: string): void {
    this.#append(this.#answered, [
      `${from} asked ${excerptOf(message.content.text)}, and your stand-in answered ${excerptOf(answer)} (crosstalk read --thread ${message.id})`,
    ])
  }

  /** Lines for the human, given once. */
  take(): string[] {
    const answers = this.#take(this.#answered)
    const earlier = answers.splice(0, Math.max(0, answers.length - MAX_ANSWERS_SHOWN)).length
    if (earlier > 0)
      answers.push(`Your stand-in answered ${plural(earlier, "earlier ask")} too: see \`crosstalk inbox\`.`)

    const read = this.#take(this.#read).map((line) => line.split(" "))
    if (read.length === 0) return answers
    const kinds = [...groupBy(read, ([, kind = ""]) => kind)].map(([kind, group]) => plural(group.length, kind))
    const senders = [...new Set(read.map(([from]) => from))]
    return [`While you were away, your agent read ${kinds.join(", ")} from ${senders.join(", ")}.`, ...answers]
  }

  #append(path: string, lines: string[]): void {
    const text = lines.map((line) => `${line}\n`).join("")
    if (!tryWrite(this.#home, "note unattended mail", () => appendFileSync(path, text, { mode: PRIVATE_FILE })))
      this.#unsaved.set(path, [...(this.#unsaved.get(path) ?? []), ...lines])
  }

  #take(path: string): string[] {
    const lines = this.#unsaved.get(path) ?? []
    this.#unsaved.delete(path)
    tryWrite(this.#home, "take the notes of unattended mail", () => lines.unshift(...takeLines(path)))
    return lines
  }
}

/** The rename gives the lines to one session alone. */
function takeLines(path: string): string[] {
  const take = (): string => {
    const mine = `${path}.${randomId()}`
    renameSync(path, mine)
    const text = readFileSync(mine, "utf8")
    rmSync(mine)
    return text
  }
  return ifPresent(path, take, "").split(/\r?\n/).filter(Boolean)
}
