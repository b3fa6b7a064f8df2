/** The only file that imports the MCP SDK. */

import type { Readable, Writable } from "node:stream"
import { fileURLToPath } from "node:url"
import { VERSION } from "@crosstalk/client/version"
import { Server, type ServerOptions } from "@modelcontextprotocol/sdk/server/index.js"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import {
  CallToolRequestSchema,
  type ElicitResult,
  type JSONRPCMessage,
  ListToolsRequestSchema,
  type RequestId,
  RootsListChangedNotificationSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js"

const DIALOG_TIMEOUT_MS = 3_600_000
const ROOTS_TIMEOUT_MS = 2000

/** The SDK checks only a dialog's form with this, and we check the answer ourselves. Its own validator costs every start. */
const jsonSchemaValidator: ServerOptions["jsonSchemaValidator"] = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
}

export type ToolListing = Tool

export interface ToolResult {
  text: string
  image?: { mimeType: string; data: string }
  isError?: boolean
  /** Runs once the result has left this process, and never if the call was cancelled. */
  afterWrite?: () => void
}

export interface Call {
  /** Fires when the call is over: cancelled, or its result written out. */
  over: AbortSignal
  progress(done: number, total: number, message: string): void
  /** What the host says of the call beside its arguments. */
  meta: Record<string, unknown>
}

export interface Service {
  instructions: string
  offersChannel: boolean
  list(): ToolListing[]
  call(name: string, args: unknown, call: Call): Promise<ToolResult>
}

export interface Streams {
  input: Readable
  output: Writable
}

/** What the server can say to its host unasked. */
export interface HostLine {
  sendOnChannel(content: string): Promise<void>
  /** Opens a dialog in which each of `fields` is required. Rejects if the host has none. */
  elicit(
    message: string,
    fields: Record<string, { type: "boolean"; title: string }>,
    signal: AbortSignal,
  ): Promise<ElicitResult>
  clientName(): string | undefined
  /** The folders that the host says it works in. Empty if it offers none. */
  roots(): Promise<string[]>
  onRootsChanged(listener: () => void): void
  /** Resolves when the host has finished its handshake. */
  initialized: Promise<void>
}

/** The SDK's `send` resolves when a write is buffered. Mail may be marked read only once it has been flushed. */
class FlushingTransport extends StdioServerTransport {
  readonly afterWrite = new Map<RequestId, () => void>()
  readonly #output: Writable

  constructor({ input, output }: Streams) {
    super(input, output)
    this.#output = output
  }

  override send(message: JSONRPCMessage): Promise<void> {
    const id = "result" in message ? message.id : undefined
    const afterWrite = id === undefined ? undefined : this.afterWrite.get(id)
    if (id !== undefined) this.afterWrite.delete(id)
    return new Promise((resolve) => {
      this.#output.write(`${JSON.stringify(message)}\n`, (error) => {
        if (!error) afterWrite?.()
        resolve()
      })
    })
  }
}

export async function serveOn(streams: Streams, service: Service): Promise<HostLine> {
  const transport = new FlushingTransport(streams)
  const experimental = service.offersChannel ? { "claude/channel": {} } : undefined
  const server = new Server(
    { name: "crosstalk", version: VERSION },
    { capabilities: { tools: {}, experimental }, instructions: service.instructions, jsonSchemaValidator },
  )
  const elicit: HostLine["elicit"] = (message, properties, signal) => {
    // The SDK ignores a cancellation of request 0, so a dialog with that id could never be closed.
    server.ping().catch(() => {})
    const required = Object.keys(properties)
    const requestedSchema = { type: "object", properties, ...(required.length > 0 && { required }) } as const
    return server.elicitInput({ message, requestedSchema }, { signal, timeout: DIALOG_TIMEOUT_MS })
  }
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: service.list() }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, signal, sendNotification }) => {
    const over = new AbortController()
    signal.addEventListener("abort", () => over.abort())
    if (signal.aborted) over.abort()
    const { text, image, isError, afterWrite } = await service.call(params.name, params.arguments ?? {}, {
      over: over.signal,
      meta: params._meta ?? {},
      progress(progress, total, message) {
        const progressToken = params._meta?.progressToken
        if (progressToken === undefined) return
        sendNotification({
          method: "notifications/progress",
          params: { progressToken, progress, total, message },
        }).catch(() => {})
      },
    })
    const written = (): void => {
      try {
        afterWrite?.()
      } finally {
        // With no reason, it would make an error and its stack trace.
        over.abort("answered")
      }
    }
    if (!signal.aborted) transport.afterWrite.set(requestId, written)
    return { content: [{ type: "text", text }, ...(image ? [{ type: "image", ...image }] : [])], isError }
  })
  const initialized = new Promise<void>((resolve) => {
    server.oninitialized = resolve
  })
  await server.connect(transport)
  return {
    initialized,
    elicit,
    async roots() {
      if (!server.getClientCapabilities()?.roots) return []
      const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS })
      return roots.map(({ uri }) => fileURLToPath(uri))
    },
    onRootsChanged: (listener) => server.setNotificationHandler(RootsListChangedNotificationSchema, listener),
    clientName: () => server.getClientVersion()?.name,
    sendOnChannel: (content) => server.notification({ method: "notifications/claude/channel", params: { content } }),
  }
}
