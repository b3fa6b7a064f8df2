import { execFile } from "node:child_process"
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import type { Account, ReceivedMessage, RelaySession } from "@crosstalk/client"
import { findBinary, logged, makePrivateFolder, notification, PRIVATE_FILE, plural } from "@crosstalk/client"
import { homePath } from "@crosstalk/client/home"
import { DAY_MS, type DeliveryId, failure, isHeld, isOccupied, SECOND_MS } from "@crosstalk/protocol"

const CLAIMS_KEPT_MS = 30 * DAY_MS
const NOTIFIER_TIMEOUT_MS = 15 * SECOND_MS
const MAX_LINES = 3

/** Desktop notifications. They hold handles and fixed words, and nothing else that a sender chose. */
export class Desktop {
  /** Exists while notifications are on. It holds one claim for each message that has raised a notification. */
  readonly #folder: string
  readonly #searchPath: string

  constructor(home: string, searchPath: string) {
    this.#folder = homePath(home, "notify")
    this.#searchPath = searchPath
  }

  get on(): boolean {
    return existsSync(this.#folder)
  }

  /** Shows a test notification first, so that they are never turned on where they cannot work. */
  async turnOn(): Promise<void> {
    await this.#raise("Notifications are on.")
    makePrivateFolder(this.#folder)
  }

  turnOff(): void {
    rmSync(this.#folder, { recursive: true, force: true })
  }

  /**
   * An offer can arrive before the change of rules that released it, so held mail is checked again at each `recheck`.
   */
  follow(account: Account, session: RelaySession, isForStandIn: (received: ReceivedMessage) => boolean): void {
    const waiting = new Map<DeliveryId, ReceivedMessage>()
    const look = async (): Promise<void> => {
      const due = [...waiting.values()].filter((received) => !isQuiet(account, received) && !isForStandIn(received))
      for (const { delivery } of due) waiting.delete(delivery)
      this.#announce(due.filter(({ delivery }) => !account.messages.hasRead(delivery))).catch(
        logged(account.home, "raise a notification"),
      )
    }
    session.on("offered", (messages) => {
      for (const received of messages) if (lineFor(received)) waiting.set(received.delivery, received)
      look()
    })
    session.on("retracted", (ids) => {
      for (const id of ids) waiting.delete(id)
    })
    account.on("recheck", look)
  }

  async #announce(messages: ReceivedMessage[]): Promise<void> {
    if (messages.length === 0 || !this.on) return
    const lines = messages.filter(({ message }) => this.#claim(message.id)).map(lineFor)
    if (lines.length === 0) return
    const more = lines.length > MAX_LINES ? [`And ${plural(lines.length - MAX_LINES, "other")}.`] : []
    await this.#raise([...lines.slice(0, MAX_LINES), ...more].join(" "))
    this.#tidy()
  }

  async stalledDialog(account: Account, triggeredBy: string[]): Promise<void> {
    if (!this.on || isOccupied(account.attention.rules(), account.now())) return
    const handles = triggeredBy.map((person) => account.peers.handleOf(person)).join(", ")
    await this.#raise(`A session waits for your yes${handles && `, after mail from ${handles}`}.`)
  }

  /** True for only the first session on this machine that claims the message. */
  #claim(id: string): boolean {
    try {
      writeFileSync(join(this.#folder, id), "", { flag: "wx", mode: PRIVATE_FILE })
      return true
    } catch (error) {
      // On a disk that cannot be written, a notification from each session is better than none.
      return (error as NodeJS.ErrnoException).code !== "EEXIST" && this.on
    }
  }

  #tidy(): void {
    for (const path of readdirSync(this.#folder).map((name) => join(this.#folder, name))) {
      const claimed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
      if (Date.now() - claimed > CLAIMS_KEPT_MS) rmSync(path, { force: true })
    }
  }

  async #raise(text: string): Promise<void> {
    const { name, args, remedy } = notification("crosstalk", text)
    const program = findBinary(name, this.#searchPath)
    if (!program)
      throw failure("program_failed", `Notifications need \`${name}\`, which is not on your PATH. ${remedy}`)
    await promisify(execFile)(program, args, { timeout: NOTIFIER_TIMEOUT_MS, windowsHide: true }).catch(
      (error: Error & { stderr?: string }) => {
        throw failure(
          "program_failed",
          `\`${name}\` could not raise a notification: ${error.stderr?.trim() || "it failed"}`,
        )
      },
    )
  }
}

/** Asks between one's own sessions pass focus, but are no reason to break it. */
function isQuiet(account: Account, { intent, message: { sender, room } }: ReceivedMessage): boolean {
  const mail = { intent, sender, recipient: "", room: room?.id, stranger: false }
  return isHeld(mail, account.attention.rules(), account.now())
}

function lineFor({ from, intent, standing, item, message }: ReceivedMessage): string | undefined {
  if (!["peer", "bot", "self"].includes(standing) || (item?.state ?? "open") !== "open") return undefined
  const sender = standing === "self" ? "your own session" : from
  if (message.kind === "ask") return `A question from ${sender}.`
  if (message.kind === "handoff") return `A handoff from ${sender}.`
  return intent === "blocking" ? `Blocking mail from ${sender}.` : undefined
}
