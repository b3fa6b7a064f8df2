import {
  type Account,
  type DecisionHit,
  harmlessJson,
  logged,
  mergeFound,
  plural,
  type ReceivedMessage,
  searchDecisions,
} from "@crosstalk/client"
import { createFile } from "@crosstalk/client/disk"
import { failure, MIB } from "@crosstalk/protocol"
import {
  diskFailure,
  showDecisionHit,
  showDecisionReach,
  showKeptOut,
  showLeftUnread,
  showMessage,
  showReach,
  showReceipts,
  sliceText,
  wordsOf,
} from "@crosstalk/text"
import { isKeptOut, isUnattended, showing } from "../calling-session.ts"
import { messageJson } from "../message-json.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

/** Mail is held in memory while it is counted. What is past this waits for the next read. */
const MAX_COUNTED_CHARS = 64 * MIB

interface ReadFlags {
  peek?: boolean
  all?: boolean
  open?: boolean
  search?: string
  thread?: string
  before?: number
}

export function read(terminal: Terminal, id: string | undefined, flags: ReadFlags): Promise<void> {
  return withAccount(terminal, async (account) => {
    if (flags.open) return void (await show(terminal, account, await account.messages.open(), "Nothing is open."))
    if (flags.thread) {
      const found = await account.messages.thread(flags.thread, flags.before, fetching(terminal))
      await show(terminal, account, found.messages.toReversed(), "Nothing found.")
      return terminal.aside(showReach(found, furtherBack))
    }
    if (flags.search !== undefined || flags.thread !== undefined)
      return find(terminal, account, flags.search ?? "", flags.before)

    let keptOut = 0
    async function* unread(): AsyncGenerator<ReceivedMessage> {
      for await (const received of account.messages.unread(flags.all ?? false)) {
        if (isKeptOut(account, received)) keptOut += 1
        else yield received
      }
    }
    const messages = id
      ? [await account.messages.get(id)]
      : terminal.json
        ? unread()
        : await counted(terminal, unread(), flags)
    const shown = await show(terminal, account, messages, "No new messages.")
    if (!flags.peek) account.messages.markRead(shown, { unattended: isUnattended() })
    if (keptOut > 0) terminal.aside(showKeptOut(keptOut))
    const unshown = showLeftUnread(await account.messages.leftUnread())
    if (unshown) terminal.aside(unshown)
    const elsewhere = (await account.messages.count().catch(logged(account.home, "count unread mail")))?.elsewhere ?? 0
    const invitations = account.rooms.pending().length
    if (invitations > 0)
      terminal.aside(`${plural(invitations, "room invitation")} pending; \`crosstalk room list\` shows them.`)
    if (elsewhere > 0) terminal.aside(`${plural(elsewhere, "more message")} for a named session; --all takes them.`)
  })
}

async function find(terminal: Terminal, account: Account, words: string, before: number | undefined): Promise<void> {
  const { mail, decisions } = mergeFound(
    await account.messages.search(words, before, fetching(terminal)),
    await searchDecisions(account.workspace.folder, words),
    before === undefined,
  )
  await show(terminal, account, [...decisions.hits, ...mail.messages], "Nothing found.")
  terminal.aside([showReach(mail, furtherBack), showDecisionReach(decisions)].filter(Boolean).join("\n"))
}

function fetching(terminal: Terminal): (count: number) => void {
  return (count) => terminal.progress(`Fetching history: ${plural(count, "message")} so far`)
}

function furtherBack(next: number): string {
  return `To look further back, add --before ${next}.`
}

/** A pipe swallows what `head` never shows, and the write still succeeds. So the first line accounts for every message. */
async function counted(
  terminal: Terminal,
  unread: AsyncIterable<ReceivedMessage>,
  { peek }: ReadFlags,
): Promise<ReceivedMessage[]> {
  const messages: ReceivedMessage[] = []
  let chars = 0
  for await (const received of unread) {
    messages.push(received)
    chars += wordsOf(received).length
    if (chars > MAX_COUNTED_CHARS) break
  }
  if (messages.length === 0) return messages
  const ids = terminal.piped ? ` Their ids: ${messages.map(({ message }) => message.id).join(" ")}` : ""
  const count = `${plural(messages.length, "new message")}${chars > MAX_COUNTED_CHARS ? " (more may wait for the next read)" : ""}`
  await terminal.write(
    peek
      ? `${count}, left unread.\n`
      : `${count}, marked read once written out. \`crosstalk read ID\` shows one again, and --peek marks nothing.${ids}\n`,
  )
  return messages
}

/** Writes each message as it comes. Gives the incoming deliveries only once all are out: half a JSON array is no use. */
async function show(
  terminal: Terminal,
  account: Account,
  messages: AsyncIterable<ReceivedMessage> | (ReceivedMessage | DecisionHit)[],
  none: string,
): Promise<string[]> {
  const { json, fence } = terminal
  const incoming: string[] = []
  let first = true
  const write = async (value: object, text: string): Promise<void> => {
    await terminal.write(
      json ? `${first ? "[" : ","}${harmlessJson(value)}` : `${[...(first ? fence.caution : [""]), text].join("\n")}\n`,
    )
    first = false
  }
  for await (const bare of messages) {
    if ("line" in bare) {
      await write(decisionJson(bare), showDecisionHit(bare, fence))
      continue
    }
    const received = await account.messages.withContext(bare)
    showing(account, received)
    await write(messageJson(received), json ? "" : showMessage(received, fence))
    if (!received.own) incoming.push(received.delivery)
  }
  if (first) await terminal.result([], none)
  else if (json) await terminal.write("]\n")
  return incoming
}

/** With the fields of a decision that came by mail, so that one script reads both. */
function decisionJson({ line, id, by, at, text, rationale, supersedes, supersededBy }: DecisionHit): object {
  return {
    ...{ id: id ?? null, from: by ?? null, to: null, room: null, kind: "decision", at: at ?? null, text, slices: [] },
    ...{ decision: { rationale, supersedes }, supersededBy, file: "DECISIONS.md", line },
  }
}

export function slice(terminal: Terminal, id: string, index: number, { out }: { out?: string }): Promise<void> {
  return withAccount(terminal, async (account) => {
    const received = await account.messages.get(id)
    const { message } = received
    const { slice, data } = await account.messages.slice(message, index)
    showing(account, received)
    const described = { kind: slice.kind, label: slice.label, bytes: slice.bytes }
    if (out) {
      try {
        createFile(out, data)
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException
        throw (
          diskFailure(error) ??
          failure("file_failed", `Cannot write ${out} as a new file (${code}). Choose another name.`)
        )
      }
      return terminal.result({ ...described, path: out }, `Saved ${plural(data.length, "byte")} to ${out}.`)
    }
    if (terminal.json) return terminal.result({ ...described, base64: data.toString("base64") }, "")
    const { text, note } = sliceText(data, message.id, index)
    if (note) terminal.aside(note)
    if (text !== undefined)
      await terminal.write(`${[...terminal.fence.caution, terminal.fence.quote(text)].join("\n")}\n`)
  })
}

export function sent(terminal: Terminal, id: string | undefined): Promise<void> {
  return withAccount(terminal, async (account) => {
    const found = await account.messages.receipts(id)
    if (terminal.json && found.offline) terminal.explain(found.offline)
    await terminal.result(found.messages, showReceipts(found))
  })
}
