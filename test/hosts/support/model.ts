import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"
import { type Content, dialectAt, type ModelRequest, type Reply } from "./dialects.ts"

export type { Reply }

export interface Turn {
  /** Everything since the last assistant message, whatever its role, tool results included. */
  text: string
  request: ModelRequest
}

export type Script = (turn: Turn) => Reply | Promise<Reply>

export interface Model {
  url: string
  /** Every request body, including the host's side requests such as session titles. */
  requests: ModelRequest[]
  /** The requests that the script was asked to answer. */
  turns: Turn[]
  /** Rejects with the first error that the script threw. */
  close(): Promise<void>
}

/** A model on loopback for one session, in whichever API its host speaks. */
export async function startModel(script: Script): Promise<Model> {
  const requests: ModelRequest[] = []
  const turns: Turn[] = []
  const failures: unknown[] = []

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const dialect = dialectAt(incoming.url?.split("?")[0] ?? "")
    if (incoming.method !== "POST" || !dialect) {
      response.writeHead(404).end()
      return
    }
    const request = dialect.read((await json(incoming)) as never)
    requests.push(request)
    if (!request.tools?.length) return stream(response, dialect.write({ text: "Untitled" }, request.model))
    const turn = { text: newText(request), request }
    turns.push(turn)
    stream(response, dialect.write(await script(turn), request.model))
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => {
      if (incoming.complete) failures.push(error)
      // The host would retry a 5xx.
      response.writeHead(400).end(String(error))
    })
  })
  await once(server.listen(0, "127.0.0.1"), "listening")

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    turns,
    async close() {
      server.close().closeAllConnections()
      await once(server, "close")
      if (failures.length > 0) throw failures[0]
    },
  }
}

function newText({ messages }: ModelRequest): string {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
  return fresh.map(({ content }) => textOf(content)).join("\n")
}

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.map((block) => block.text ?? textOf(block.content)).join("\n")
}

function stream(response: ServerResponse, events: object[]): void {
  const body = events.map(
    (event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  )
  response.writeHead(200, { "content-type": "text/event-stream" }).end(body.join(""))
}
