import type { ServerFrame } from "../view.ts"

const RETRY_MS = 1000
/** The server beats every two seconds. */
const SILENCE_MS = 5000
/** The server drops a socket that says more at once. */
const MAX_CALL_BYTES = 1024 * 1024
const TOKEN = "token"

/** `locked`: whatever has the port knows none of our secrets. `stopped`: nothing has it. `silent`: it is suspended. */
export type Status = "opening" | "live" | "locked" | "stopped" | "silent"

type Frame<Type> = Extract<ServerFrame, { type: Type }>

/**
 * The socket to `crosstalk inbox`, kept up across its restarts. Another user of the machine may take the port in between,
 * so nothing is said on a socket until the other end has proved that it knows a secret of ours.
 */
class Link extends EventTarget {
  status: Status = "opening"
  accounts: string[] = []
  #socket: WebSocket | undefined
  #admitted = false
  #offered: string | undefined
  /** Good for the next run. It is never stored, since a page from whoever takes the port could read it there. */
  #key: string | undefined
  #build: string | undefined
  #timer: number | undefined
  #lastRef = 0
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>()

  /** `offered` is a secret from the address bar. */
  open(offered?: string): void {
    this.#offered = offered ?? this.#offered
    this.#drop()
    const socket = new WebSocket(`ws://${location.host}/`)
    const nonce = crypto.randomUUID()
    let proved = false
    let answered = false
    this.#socket = socket
    this.#expectBeat()
    socket.onopen = () => socket.send(JSON.stringify({ nonce }))
    socket.onclose = () => {
      // A secret that was turned down must not stand in the way of one that still works.
      if (answered && proved) this.#offered = undefined
      this.#drop()
      this.#set(answered ? "locked" : "stopped")
      this.#timer = window.setTimeout(() => this.open(), RETRY_MS)
    }
    socket.onmessage = async ({ data }) => {
      const frame: ServerFrame = JSON.parse(data)
      if (frame.type === "challenge") {
        answered = true
        const proof = await this.#answer(frame, nonce)
        proved = proof !== undefined
        return proved ? socket.send(JSON.stringify({ proof })) : socket.close()
      }
      if (!proved) return socket.close()
      answered = false
      this.#hear(frame)
    }
  }

  request(call: { account: string; name: string; params: object }): Promise<unknown> {
    if (!this.#admitted) return Promise.reject(new Error("The inbox is not running. Start it with `crosstalk inbox`."))
    const frame = JSON.stringify({ ref: ++this.#lastRef, ...call })
    if (new Blob([frame]).size > MAX_CALL_BYTES)
      return Promise.reject(new Error("That text is too long: a message holds 64 KiB."))
    const result = Promise.withResolvers()
    this.#waiting.set(this.#lastRef, result)
    this.#socket?.send(frame)
    return result.promise
  }

  /** Gives the function that stops listening. */
  on(event: "status" | "changed" | "welcome", listener: () => void): () => void {
    this.addEventListener(event, listener)
    return () => this.removeEventListener(event, listener)
  }

  async #answer({ nonce, proofs }: Frame<"challenge">, ownNonce: string): Promise<string | undefined> {
    for (const secret of [this.#offered, sessionStorage.getItem(TOKEN), this.#key]) {
      if (secret && proofs.includes(await proofOf(secret, "server", ownNonce))) return proofOf(secret, "page", nonce)
    }
  }

  #hear(frame: ServerFrame): void {
    this.#expectBeat()
    if (frame.type === "welcome") this.#welcome(frame)
    this.#set("live")
    if (frame.type === "changed" || frame.type === "welcome") this.dispatchEvent(new Event("changed"))
    if (frame.type !== "result") return
    const waiting = this.#waiting.get(frame.ref)
    this.#waiting.delete(frame.ref)
    if (frame.error === undefined) waiting?.resolve(frame.result)
    else waiting?.reject(new Error(frame.error))
  }

  #welcome({ token, key, build, accounts }: Frame<"welcome">): void {
    sessionStorage.setItem(TOKEN, token)
    this.#key = key
    this.#offered = undefined
    this.#admitted = true
    this.accounts = accounts
    this.dispatchEvent(new Event("welcome"))
    // The command was upgraded while it was stopped.
    if (this.#build && this.#build !== build) location.reload()
    this.#build = build
  }

  #expectBeat(): void {
    clearTimeout(this.#timer)
    this.#timer = window.setTimeout(() => {
      this.#set("silent")
      // Whatever has the port may never answer, and the inbox may have it by the next try.
      if (this.#socket?.readyState === WebSocket.CONNECTING) this.open()
    }, SILENCE_MS)
  }

  #drop(): void {
    clearTimeout(this.#timer)
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close()
    this.#admitted = false
    for (const { reject } of this.#waiting.values())
      reject(new Error("The inbox stopped before it answered. Look before you try again."))
    this.#waiting.clear()
  }

  #set(status: Status): void {
    if (status === this.status) return
    this.status = status
    this.dispatchEvent(new Event("status"))
  }
}

async function proofOf(secret: string, side: "server" | "page", nonce: string): Promise<string> {
  const bytes = (text: string) => new TextEncoder().encode(text)
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"])
  const signature = await crypto.subtle.sign("HMAC", key, bytes(`${side} ${location.origin} ${nonce}`))
  return btoa(String.fromCharCode(...new Uint8Array(signature)))
}

export const link = new Link()
