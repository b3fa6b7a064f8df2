/** The only file that imports the MCP SDK. */

import { constants } from "node:buffer"
import type { Readable, Writable } from "node:stream"
import { fileURLToPath } from "node:url"
import { VERSION } from "@crosstalk/client/version"
import {
  type CallToolRequest,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type ElicitResult,
  type Implementation,
  type InputRequiredResult,
  type JSONRPCMessage,
  METHOD_NOT_FOUND,
  type RequestId,
  Server,
  type ServerContext,
  type ServerOptions,
  type Tool,
} from "@modelcontextprotocol/server"
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio"
import { CallQueue } from "./call-queue.ts"
import { RetryDialogs } from "./retry-dialogs.ts"

const DIALOG_TIMEOUT_MS = 3_600_000
const ROOTS_TIMEOUT_MS = 2000
const SPEAK_BOTH = ["claude-code", "codex-mcp-client", "copilot-cli"]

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
  /**
   * Opens a dialog in which each of `fields` is required. Rejects if the host has none. A stateless host has dialogs only
   * within a call: pass that call's `over` as `signal`, and change nothing before the answer (see `RetryDialogs`).
   */
  elicit(
    message: string,
    fields: Record<string, { type: "boolean"; title: string; default: boolean }>,
    signal: AbortSignal,
  ): Promise<ElicitResult>
  clientName(): string | undefined
  /** The folders that the host says it works in. Empty if it offers none. */
  roots(): Promise<string[]>
  onRootsChanged(listener: () => void): void
  /** Resolves when the host has finished its handshake or, if it is stateless, first uses the tools. */
  initialized: Promise<void>
  /** Resolves when nothing more can be heard from the host, or said to it. */
  closed: Promise<void>
}

/** The SDK's `send` resolves when a write is buffered. Mail may be marked read only once it has been flushed. */
class HostTransport extends StdioServerTransport {
  readonly afterWrite = new Map<RequestId, () => void>()
  readonly #output: Writable
  readonly #onClosed: () => void

  constructor({ input, output }: Streams, onClosed: () => void) {
    // The SDK stops reading at a message over its limit. A hook carries whatever was typed or run, so take all that can
    // be parsed, and let each tool refuse what is too large for it.
    super(input, output, { maxBufferSize: constants.MAX_STRING_LENGTH })
    this.#output = output
    this.#onClosed = onClosed
  }

  override close(): Promise<void> {
    this.#onClosed()
    return super.close()
  }

  /**
   * Some hosts speak both revisions, and take the stateless one if `server/discover` offers it. That one has no dialog
   * outside a call, which approvals and the guard need. Told that there is no such method, they send `initialize`.
   */
  override start(): Promise<void> {
    const deliver = this.onmessage
    this.onmessage = (message) => {
      const isProbe = "id" in message && "method" in message && message.method === "server/discover"
      const host = isProbe ? (message.params?._meta?.[CLIENT_INFO_META_KEY] as Implementation | undefined) : undefined
      if (isProbe && SPEAK_BOTH.includes(host?.name ?? ""))
        this.send({ jsonrpc: "2.0", id: message.id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } })
      else deliver?.(message)
    }
    return super.start()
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

/** Serves hosts that open with `initialize`, and those of the stateless revision 2026-07-28. */
export async function serveOn(streams: Streams, service: Service): Promise<HostLine> {
  let onClosed = (): void => {}
  const closed = new Promise<void>((resolve) => {
    onClosed = resolve
  })
  const transport = new HostTransport(streams, onClosed)
  const calls = new CallQueue()
  const dialogsOfCall = new WeakMap<AbortSignal, RetryDialogs<ElicitRequestFormParams>>()
  let server: Server | undefined
  let onRootsChanged = (): void => {}
  let onInitialized = (): void => {}
  const initialized = new Promise<void>((resolve) => {
    onInitialized = resolve
  })

  async function callTool(
    { params }: CallToolRequest,
    { mcpReq }: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { id, signal, notify, inputResponses, requestState } = mcpReq
    const over = new AbortController()
    signal.addEventListener("abort", () => over.abort())
    if (signal.aborted) over.abort()
    // After a stall, a call and its cancellation are read together. The SDK hands them over one at a time.
    await calls.turn()
    const dialogs = takesFormInResult(mcpReq.envelope)
      ? new RetryDialogs<ElicitRequestFormParams>(requestState(), inputResponses, () => over.abort())
      : undefined
    if (dialogs) dialogsOfCall.set(over.signal, dialogs)
    const { text, image, isError, afterWrite } = await service.call(params.name, params.arguments ?? {}, {
      over: over.signal,
      meta: params._meta ?? {},
      progress(progress, total, message) {
        const progressToken = params._meta?.progressToken
        if (progressToken === undefined) return
        notify({ method: "notifications/progress", params: { progressToken, progress, total, message } }).catch(
          () => {},
        )
      },
    })
    const unanswered = dialogs?.unanswered()
    if (unanswered) return { resultType: "input_required", ...unanswered }
    const written = (): void => {
      try {
        afterWrite?.()
      } finally {
        // With no reason, it would make an error and its stack trace.
        over.abort("answered")
      }
    }
    if (!signal.aborted) transport.afterWrite.set(id, written)
    return { content: [{ type: "text", text }, ...(image ? [{ type: "image" as const, ...image }] : [])], isError }
  }

  /** The SDK calls this a second time if a host probes with `server/discover` and then sends `initialize`. */
  function newServer({ era }: { era: "legacy" | "modern" }): Server {
    const experimental = service.offersChannel ? { "claude/channel": {} } : undefined
    server = new Server(
      { name: "crosstalk", version: VERSION },
      { capabilities: { tools: {}, experimental }, instructions: service.instructions, jsonSchemaValidator },
    )
    server.oninitialized = onInitialized
    server.setNotificationHandler("notifications/roots/list_changed", () => onRootsChanged())
    server.setRequestHandler("tools/list", () => {
      if (era === "modern") onInitialized()
      return { tools: service.list() }
    })
    server.setRequestHandler("tools/call", (request, context) => {
      if (era === "modern") onInitialized()
      return callTool(request, context)
    })
    return server
  }

  serveStdio(newServer, { transport })
  return {
    initialized,
    closed,
    async elicit(message, properties, signal) {
      const required = Object.keys(properties)
      const requestedSchema = { type: "object", properties, ...(required.length > 0 && { required }) } as const
      const form: ElicitRequestFormParams = { mode: "form", message, requestedSchema }
      const dialogs = dialogsOfCall.get(signal)
      if (dialogs) return dialogs.answerTo(form) as ElicitResult
      if (!server) throw new Error("No host has connected.")
      // Hosts on the SDK's first major ignore a cancellation of request 0, so could never close a dialog with that id.
      server.ping().catch(() => {})
      return server.elicitInput(form, { signal, timeout: DIALOG_TIMEOUT_MS })
    },
    async roots() {
      if (!server?.getClientCapabilities()?.roots) return []
      const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS })
      return roots.map(({ uri }) => fileURLToPath(uri))
    },
    onRootsChanged(listener) {
      onRootsChanged = listener
    },
    clientName: () => server?.getClientVersion()?.name,
    sendOnChannel: async (content) =>
      server?.notification({ method: "notifications/claude/channel", params: { content } }),
  }
}

/** Only a stateless host's request has an envelope. An `elicitation` that names no mode means forms. */
function takesFormInResult(envelope: Record<string, unknown> | undefined): boolean {
  const { elicitation } = (envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? {}) as ClientCapabilities
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined)
}
