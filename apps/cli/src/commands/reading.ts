import { writeFileSync } from "node:fs"
import {
  type Client,
  downloadSlice,
  harmlessJson,
  type Letter,
  openItems,
  plural,
  receipts,
  search,
  showKeptOut,
  showLetter,
  showReach,
  showReceipts,
  sliceText,
  thread,
  withContext,
} from "@crosstalk/client"
import { badInput } from "@crosstalk/protocol"
import { isKeptOut, isUnattended, showing } from "../calling-session.ts"
import { letterJson } from "../letter-json.ts"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

interface ReadFlags {
  all?: boolean
  open?: boolean
  search?: string
  thread?: string
  before?: number
}

export function read(terminal: Terminal, id: string | undefined, flags: ReadFlags): Promise<void> {
  return withClient(terminal, async (client) => {
    const { inbox } = client
    if (flags.open) return void (await show(terminal, client, await openItems(client), "Nothing is open."))
    if (flags.search !== undefined || flags.thread !== undefined) {
      const found = await (flags.thread
        ? thread(client, flags.thread, flags.before)
        : search(client, flags.search ?? "", flags.before))
      await show(terminal, client, flags.thread ? found.letters.toReversed() : found.letters, "Nothing found.")
      return terminal.aside(showReach(found, (next) => `To look further back, add --before ${next}.`))
    }

    let keptOut = 0
    async function* unread(): AsyncGenerator<Letter> {
      for await (const letter of inbox.unread(flags.all ?? false)) {
        if (isKeptOut(client, letter)) keptOut += 1
        else yield letter
      }
    }
    const shown = await show(terminal, client, id ? [await inbox.get(id)] : unread(), "No new messages.")
    await inbox.consume(shown, { unattended: isUnattended() })
    if (keptOut > 0) terminal.aside(showKeptOut(keptOut))
    const { elsewhere } = await inbox.count().catch(() => ({ elsewhere: 0 }))
    const invitations = client.contacts.pendingRooms().length
    if (invitations > 0)
      terminal.aside(`${plural(invitations, "room invitation")} pending; \`crosstalk room list\` shows them.`)
    if (elsewhere > 0) terminal.aside(`${plural(elsewhere, "more message")} for a named session; --all takes them.`)
  })
}

/** Writes each letter as it comes. Gives the incoming deliveries only once all are out: half a JSON array is no use. */
async function show(
  terminal: Terminal,
  client: Client,
  letters: AsyncIterable<Letter> | Letter[],
  none: string,
): Promise<string[]> {
  const { json, fence } = terminal
  const incoming: string[] = []
  let first = true
  for await (const bare of letters) {
    const letter = await withContext(client, bare)
    const text = json
      ? `${first ? "[" : ","}${harmlessJson(letterJson(letter))}`
      : `${[...(first ? fence.caution : [""]), showLetter(letter, fence)].join("\n")}\n`
    showing(client, letter)
    await terminal.write(text)
    first = false
    if (!letter.own) incoming.push(letter.delivery)
  }
  if (first) await terminal.result([], none)
  else if (json) await terminal.write("]\n")
  return incoming
}

export function slice(terminal: Terminal, id: string, index: number, { out }: { out?: string }): Promise<void> {
  return withClient(terminal, async (client) => {
    const letter = await client.inbox.get(id)
    const { message } = letter
    const { slice, data } = await downloadSlice(client.uplink, message, index)
    showing(client, letter)
    const described = { kind: slice.kind, label: slice.label, bytes: slice.bytes }
    if (out) {
      try {
        writeFileSync(out, data, { flag: "wx" })
      } catch (error) {
        throw badInput(
          `Cannot write ${out} as a new file (${(error as NodeJS.ErrnoException).code}). Choose another name.`,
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
  return withClient(terminal, async (client) => {
    const found = await receipts(client, id)
    if (terminal.json && found.offline) terminal.aside(found.offline.message)
    await terminal.result(found.messages, showReceipts(found))
  })
}
