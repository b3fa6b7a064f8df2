import { connect, createServer, type Socket } from "node:net"
import { setTimeout as pause } from "node:timers/promises"
import { listenOnLoopback } from "../support/ports.ts"
import { nth } from "./dice.ts"

/** One client's connection, as two sockets joined by pipes. */
export class Link {
  readonly #ends: [Socket, Socket]

  constructor(client: Socket, relay: Socket, onClosed: () => void) {
    this.#ends = [client, relay]
    client.pipe(relay).pipe(client)
    for (const end of this.#ends) {
      end.on("error", () => {})
      end.on("close", () => {
        this.cut()
        onClosed()
      })
    }
  }

  cut(): void {
    for (const end of this.#ends) end.destroy()
  }

  /** Holds one direction's bytes, then lets them through late. */
  async stall(side: number, ms: number): Promise<void> {
    const [from, to] = [nth(this.#ends, side), nth(this.#ends, side + 1)]
    from.unpipe(to)
    await pause(ms)
    if (to.writable) from.unpipe(to).pipe(to)
  }

  /** Ends one direction with a FIN, and leaves the other open. */
  halfClose(side: number): void {
    const [from, to] = [nth(this.#ends, side), nth(this.#ends, side + 1)]
    from.unpipe(to).resume()
    to.end()
  }
}

/** Round robin over TCP, with no health checks: a connection to a dead relay simply closes. */
export class Balancer {
  readonly links = new Set<Link>()
  readonly #ports: number[]
  readonly #server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => this.#accept(client))
  #turn = 0

  constructor(ports: number[]) {
    this.#ports = ports
  }

  async listen(): Promise<string> {
    return `http://127.0.0.1:${await listenOnLoopback(this.#server)}`
  }

  close(): void {
    for (const link of this.links) link.cut()
    this.#server.close()
  }

  #accept(client: Socket): void {
    const port = nth(this.#ports, this.#turn++)
    const relay = connect({ host: "127.0.0.1", port, allowHalfOpen: true, noDelay: true })
    const link: Link = new Link(client, relay, () => this.links.delete(link))
    this.links.add(link)
  }
}
