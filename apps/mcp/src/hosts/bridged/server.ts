/** The socket on which hooks and the bridge reach this server. */
import { mkdtempSync, rmSync } from "node:fs"
import { createServer, type Server } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { type Endpoint, findEndpoints, isGuarded, Journal, runFolder, writeEndpoint } from "@crosstalk/session/turn"
import { dial, endpointOf } from "./client.ts"
import type { HostEvent, Outcome } from "./events.ts"
import { Rpc } from "./rpc.ts"

export interface EndpointListener {
  event(event: HostEvent, over: AbortSignal): Promise<Outcome>
  listen(bridge: Rpc): void
  /** The human has turned to another conversation of the same host process, which works in `folder`. */
  turnedAway(params: { folder: string }): void
}

export class EndpointServer {
  readonly journal: Journal
  readonly #home: string
  readonly #hostPid: number
  readonly #endpoint: Endpoint
  /** Private, and not in the home folder: a socket's path is limited to about 100 bytes. */
  readonly #socketFolder = mkdtempSync(join(tmpdir(), "crosstalk-"))
  #server: Server | undefined

  constructor({ home, host }: Settings) {
    this.#home = home
    this.#hostPid = host.pid
    const journal = join(runFolder(home, host.pid), String(process.pid))
    this.#endpoint = { socket: join(this.#socketFolder, "endpoint"), journal }
    this.journal = Journal.claim(journal)
  }

  serve({ event, listen, turnedAway }: EndpointListener): void {
    this.#server = createServer((socket) => {
      const rpc: Rpc = Rpc.over(socket, { ping: () => true, event, turnedAway, listen: () => listen(rpc) })
    })
      .on("error", logged(this.#home, "listen for hooks"))
      .listen(this.#endpoint.socket)
  }

  /** Takes over the guard of the conversation's last server, since the model remembers what that one showed. */
  publishAs(key: string): void {
    const earlier = endpointOf(this.#home, key)?.journal
    if (earlier === this.#endpoint.journal) return
    for (const { state } of earlier ? Journal.allIn(earlier) : []) {
      const { startedBy, speakers, askers, shown, subagents, crossed } = state
      if (isGuarded(state) || crossed)
        this.journal.record({ type: "changed", to: { startedBy, speakers, askers, shown, subagents, crossed } })
    }
    writeEndpoint(this.#home, this.#hostPid, key, this.#endpoint)
  }

  tellSiblings(folder: string): void {
    const sockets = findEndpoints(this.#home, (_key, hostPid) => hostPid === this.#hostPid).map(({ socket }) => socket)
    for (const path of new Set(sockets)) {
      const socket = path !== this.#endpoint.socket && dial(path)
      if (!socket) continue
      Rpc.over(socket).notify("turnedAway", { folder })
      socket.end()
    }
  }

  /** The endpoint stays, so that hooks still find the journal. */
  close(): void {
    this.#server?.close()
    rmSync(this.#socketFolder, { recursive: true, force: true })
  }
}
