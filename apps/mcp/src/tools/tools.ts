import {
  type Client,
  freshFence,
  listPeers,
  receipts,
  send,
  showPeers,
  showReceipts,
  showSent,
} from "@crosstalk/client"
import { badInput, type DeliveryId, SECOND_MS } from "@crosstalk/protocol"
import type { Call, ToolResult } from "../stdio.ts"
import { within } from "../within.ts"
import { catalogue, type Input, type ToolName } from "./catalogue.ts"
import { PAGE_CHARS, type Page, Reading } from "./reading.ts"

const COUNT_PATIENCE_MS = SECOND_MS

type Handlers = { [Name in ToolName]: (client: Client, input: Input<Name>, call: Call) => Promise<Page> }

export interface ToolContext {
  /** Throws the reason if there is no identity to use. */
  client(): Client
  takeNews(): string[]
  onRead(ids: DeliveryId[]): void
}

/** The listed tools: thin faces over the client's verbs. */
export class Tools {
  readonly #context: ToolContext
  readonly #reading = new Reading()

  readonly #handlers: Handlers = {
    crosstalk_send: async (client, { reply_to, from_agent, ...draft }) => ({
      text: showSent(await send(client, { ...draft, replyTo: reply_to, fromAgent: from_agent })),
    }),

    crosstalk_read: async (client, { message_id, all = false, sent, offset = 0 }, { over }) => {
      if (sent) return { text: showReceipts(await receipts(client, message_id)) }
      await this.#reading.takeTurn(over)
      return message_id ? this.#reading.one(client, message_id, offset) : this.#reading.unread(client, all)
    },

    crosstalk_peers: async (client) => {
      const peers = await listPeers(client)
      for (let count = peers.length; ; count = Math.floor(count / 2)) {
        const text = showPeers(peers.slice(0, count), freshFence())
        const rest =
          count < peers.length ? `\n${peers.length - count} more do not fit; \`crosstalk peers\` lists all.` : ""
        if (text.length <= PAGE_CHARS) return { text: text + rest }
      }
    },
  }

  constructor(context: ToolContext) {
    this.#context = context
  }

  async call(name: string, args: unknown, call: Call): Promise<ToolResult> {
    let client: Client | undefined
    try {
      client = this.#context.client()
      const page = await this.#run(client, name, args, call)
      const { inbox } = client
      const finished = page.finished?.filter((id) => !inbox.hasRead(id)) ?? []
      const afterWrite = (): void => {
        page.afterWrite?.()
        if (finished.length === 0) return
        inbox.consume(finished)
        this.#context.onRead(finished)
      }
      return { text: await this.#closed(page.text, client, finished.length), afterWrite }
    } catch (error) {
      return { text: await this.#closed((error as Error).message, client, 0), isError: true }
    }
  }

  #run(client: Client, name: string, args: unknown, call: Call): Promise<Page> {
    if (!Object.hasOwn(catalogue, name))
      throw badInput(`No such tool. There are: ${Object.keys(catalogue).join(", ")}.`)
    // Models often fill an optional parameter with null or "".
    const given = Object.entries(args ?? {}).filter(
      ([key, value]) => value !== null && (value !== "" || key === "text"),
    )
    const { data, error } = catalogue[name as ToolName].input.safeParse(Object.fromEntries(given))
    if (error)
      throw badInput(error.issues.map(({ path, message }) => `${path.join(".") || name}: ${message}.`).join(" "))
    return this.#handlers[name as ToolName](client, data as never, call)
  }

  /** Adds the line that ends every result. In a host with no hooks, it is the only sign of new mail. */
  async #closed(text: string, client: Client | undefined, beingRead: number): Promise<string> {
    if (!client) return `${text}\n[crosstalk: not connected]`
    const count = await within(COUNT_PATIENCE_MS, client.inbox.count())
    const here = Math.max(0, (count?.here ?? 0) - beingRead)
    const elsewhere = count ? Math.max(0, count.here + count.elsewhere - beingRead - here) : 0
    const facts = [
      `you are ${client.handle}/${client.session?.name}`,
      count ? `${here} unread` : "unread count unknown: the relay is away",
      elsewhere > 0 && `${elsewhere} more for other sessions (all=true takes them)`,
    ]
    return [text, ...this.#context.takeNews(), `[${facts.filter(Boolean).join("; ")}]`].join("\n")
  }
}
