import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"

type Content = string | { type: string; text?: string; content?: Content }[]

export interface ModelRequest {
  model: string
  system?: Content
  tools?: { name: string }[]
  messages: { role: string; content: Content }[]
}

export interface Turn {
  /** Everything since the last assistant message, whatever its role, tool results included. */
  text: string
  request: ModelRequest
}

export type Reply = { text: string } | { tool: string; input: Record<string, unknown> }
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

/** A Messages API on loopback, for one Claude Code session. */
export async function startModel(script: Script): Promise<Model> {
  const requests: ModelRequest[] = []
  const turns: Turn[] = []
  const failures: unknown[] = []

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== "POST" || incoming.url?.split("?")[0] !== "/v1/messages") {
      response.writeHead(404).end()
      return
    }
    const request = (await json(incoming)) as ModelRequest
    requests.push(request)
    if (!request.tools?.length) return stream(response, request.model, { text: "Untitled" })
    const turn = { text: newText(request), request }
    turns.push(turn)
    stream(response, request.model, await script(turn))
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

function stream(response: ServerResponse, model: string, reply: Reply): void {
  const id = randomUUID().replaceAll("-", "")
  const usage = { input_tokens: 1, output_tokens: 1 }
  const { block, delta, stop } =
    "text" in reply
      ? { block: { type: "text", text: "" }, delta: { type: "text_delta", text: reply.text }, stop: "end_turn" }
      : {
          block: { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} },
          delta: { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          stop: "tool_use",
        }
  const events = [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage },
    { type: "message_stop" },
  ]
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("")
  response.writeHead(200, { "content-type": "text/event-stream" }).end(body)
}
