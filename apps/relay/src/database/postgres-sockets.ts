import { once } from "node:events"
import { connect, type Socket } from "node:net"
import { SECOND_MS } from "@crosstalk/protocol"
import type { ParsedOptions } from "postgres"

/** Every socket to PostgreSQL. The driver only closes a connection politely, which a silent one never completes. */
export class PostgresSockets {
  readonly #open = new Set<Socket>()

  readonly connect = async ({ path, connect_timeout }: ParsedOptions, host: string, port: number): Promise<Socket> => {
    const socket = connect(path ? { path } : { host, port, noDelay: true })
    this.#open.add(socket)
    socket.once("close", () => this.#open.delete(socket))
    try {
      // A second after the driver has reported its own timeout.
      await once(socket, "connect", { signal: AbortSignal.timeout((connect_timeout + 1) * SECOND_MS) })
      return socket
    } catch (error) {
      socket.destroy()
      throw error
    }
  }

  /** Their queries fail, and the driver connects again. */
  destroyAll(): void {
    for (const socket of this.#open) socket.destroy()
  }
}
