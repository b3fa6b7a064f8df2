import assert from "node:assert/strict"
import { once } from "node:events"
import { Agent, type IncomingMessage, request } from "node:http"
import { text } from "node:stream/consumers"
import { Machine, stop } from "@crosstalk/test/machine"
import { freePort } from "@crosstalk/test/ports"
import { until } from "@crosstalk/test/until"
import WebSocket from "ws"
import type { PeerProgram } from "./peer-programs.ts"
import { partnerOf, type Server } from "./server.ts"

/** Its SQLite cache, written before each answer. It takes messages over HTTP, and has no way to mark one read. */
export async function startNtfy(program: PeerProgram, name: string, size: number): Promise<Server> {
  const address = `127.0.0.1:${await freePort()}`
  const child = new Machine([program.path]).spawn([
    ...["serve", "--config", "/dev/null", "--listen-http", address, "--log-level", "error"],
    ...["--cache-file", "cache.db", "--cache-startup-queries", "pragma journal_mode = WAL; pragma synchronous = full"],
    ...["--message-size-limit", "128K", "--visitor-subscription-limit", String(size)],
    ...["--visitor-request-limit-exempt-hosts", "127.0.0.1"],
  ])
  child.stderr.resume()
  const answers = (): Promise<boolean> => fetch(`http://${address}/v1/health`).then(Boolean, () => false)
  assert(await until(answers), "ntfy did not start.")

  const agent = new Agent({ keepAlive: true })
  const sockets = Array.from({ length: size }, (_, index) => new WebSocket(`ws://${address}/person${index}/ws`))
  await Promise.all(sockets.map((socket) => once(socket, "message")))
  const server: Server = {
    name,
    pids: [child.pid as number],
    async send(from, id, body) {
      const posting = request(`http://${address}/person${partnerOf(from)}`, {
        agent,
        method: "POST",
        headers: { title: id },
      })
      const [response] = (await once(posting.end(body), "response")) as [IncomingMessage]
      const answer = await text(response)
      // Under load, a write that waits too long for SQLite's lock fails. A client would send it again.
      if (response.statusCode === 500) return server.send(from, id, body)
      return assert.equal(response.statusCode, 200, answer)
    },
    onArrival() {},
    async settled() {},
    async close() {
      for (const socket of sockets) socket.terminate()
      agent.destroy()
      await stop(child)
    },
  }
  for (const [index, socket] of sockets.entries()) {
    socket.on("message", (data) => {
      const { event, title, message } = JSON.parse(String(data))
      if (event === "message") server.onArrival(index, title, message)
    })
  }
  return server
}
