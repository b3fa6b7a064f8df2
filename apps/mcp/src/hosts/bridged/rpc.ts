import type { Socket } from "node:net"
import { createInterface } from "node:readline"

interface Message {
  id?: number | string
  method?: string
  params?: unknown
  result?: unknown
  error?: { message: string }
}

export type Handlers = Record<string, (params: never, closed: AbortSignal) => unknown>

/** JSON-RPC in both directions. A request with no handler gets no reply, since it may be meant for another client. */
export class Rpc {
  readonly #send: (text: string) => void
  readonly #handlers: Handlers
  readonly #pending = new Map<Message["id"], (reply: Message) => void>()
  readonly #closing = new AbortController()
  #lastId = 0

  constructor(send: (text: string) => void, handlers: Handlers = {}) {
    this.#send = send
    this.#handlers = handlers
  }

  /** One message a line. */
  static over(socket: Socket, handlers?: Handlers): Rpc {
    const rpc = new Rpc((text) => socket.write(`${text}\n`), handlers)
    // An error is followed by `close`.
    socket.on("error", () => {}).on("close", () => rpc.close())
    createInterface({ input: socket })
      .on("line", (line) => rpc.receive(line))
      .on("error", () => {})
    return rpc
  }

  get closed(): AbortSignal {
    return this.#closing.signal
  }

  /** Rejects if the connection closes, or `signal` fires, before the reply. */
  request<Result>(method: string, params: object = {}, signal?: AbortSignal): Promise<Result> {
    const id = ++this.#lastId
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Message): void => {
        this.#pending.delete(id)
        signal?.removeEventListener("abort", giveUp)
        if (error) reject(new Error(`${method}: ${error.message}`))
        else resolve(result as Result)
      }
      const giveUp = (): void => settle({ error: { message: "no reply" } })
      if (this.closed.aborted || signal?.aborted) return giveUp()
      signal?.addEventListener("abort", giveUp)
      this.#pending.set(id, settle)
      this.#write({ id, method, params })
    })
  }

  notify(method: string, params: object = {}): void {
    this.#write({ method, params })
  }

  async receive(text: string): Promise<void> {
    let message: Message
    try {
      message = JSON.parse(text)
    } catch {
      // A process that is killed can leave half a line.
      return
    }
    const { id, method, params } = message
    if (method === undefined) return this.#pending.get(id)?.(message)
    if (!Object.hasOwn(this.#handlers, method)) return
    try {
      const result = await this.#handlers[method]?.(params as never, this.closed)
      if (id !== undefined) this.#write({ id, result })
    } catch (error) {
      if (id !== undefined) this.#write({ id, error: { message: (error as Error).message } })
    }
  }

  close(): void {
    this.#closing.abort()
    for (const settle of this.#pending.values()) settle({ error: { message: "the connection closed" } })
  }

  #write(message: Message): void {
    if (!this.closed.aborted) this.#send(JSON.stringify(message))
  }
}
