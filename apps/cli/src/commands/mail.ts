import {
  harmlessJson,
  type Letter,
  plural,
  receipts,
  send,
  showLetter,
  showReceipts,
  showSent,
} from "@crosstalk/client"
import type { DeliveryId, Intent } from "@crosstalk/protocol"
import { textFromStandardInput } from "../standard-input.ts"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

interface SendFlags {
  intent?: Intent
  replyTo?: string
  thread?: string
}

export function sendMessage(
  terminal: Terminal,
  to: string,
  given: string | undefined,
  { intent, replyTo, thread }: SendFlags,
): Promise<void> {
  return withClient(terminal, async (client) => {
    const text = given ?? (await textFromStandardInput())
    const sent = await send(client, { to, text, intent, replyTo, thread })
    await terminal.result(sent, showSent(sent))
  })
}

/** Written as it is fetched, and marked read only when all of it is out: half a JSON array is no use to anyone. */
export function read(terminal: Terminal, { all = false }: { all?: boolean }): Promise<void> {
  return withClient(terminal, async ({ inbox }) => {
    const { json, fence } = terminal
    const shown: DeliveryId[] = []
    for await (const letter of inbox.unread(all)) {
      const first = shown.length === 0
      const text = [...(first ? fence.caution : [""]), showLetter(letter, fence)].join("\n")
      await terminal.write(json ? `${first ? "[" : ","}${harmlessJson(asJson(letter))}` : `${text}\n`)
      shown.push(letter.delivery)
    }
    if (shown.length === 0) await terminal.result([], "No new messages.")
    else if (json) await terminal.write("]\n")
    await inbox.consume(shown)

    const { elsewhere = 0 } = await inbox.count().catch(() => ({ elsewhere: 0 }))
    if (elsewhere > 0) terminal.aside(`${plural(elsewhere, "more message")} for a named session; --all takes them.`)
  })
}

export function sent(terminal: Terminal, id: string | undefined): Promise<void> {
  return withClient(terminal, async (client) => {
    const found = await receipts(client, id)
    if (terminal.json && found.offline) terminal.aside(found.offline.message)
    await terminal.result(found.messages, showReceipts(found))
  })
}

function asJson({ from, intent, standing, storedAt, message }: Letter): object {
  const { id, kind, replyTo, content } = message
  return {
    id,
    from,
    room: null,
    kind,
    intent,
    stranger: false,
    standing,
    at: storedAt,
    replyTo,
    slices: [],
    ...content,
  }
}
