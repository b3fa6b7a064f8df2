import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import { messageId } from "@crosstalk/protocol"
import { cpuMs } from "../usage.ts"
import { partnerOf, type Server } from "./server.ts"

const PATIENCE_MS = 60_000

/** Of a message's id. It is as scattered as a real one, and costs the load's clients next to nothing. */
const randomHalf = (): string =>
  Math.floor(2 ** 40 * (1 + Math.random()))
    .toString(32)
    .slice(1)

export interface Outcome {
  perSecond: number
  /** Of the server's processes, not the clients'. */
  cpuMicrosEach: number
  /** From a send to its arrival. */
  times: number[]
}

/** Each connection sends again as soon as its last message is acknowledged. */
export function flatOut(server: Server, bodies: string[], ms: number): Promise<Outcome> {
  const end = performance.now() + ms
  return measured(server, bodies, async (send) => {
    await Promise.all(
      bodies.map(async (_, from) => {
        while (performance.now() < end) await send(from)
      }),
    )
  })
}

/** Sends on time whatever the server does, so that a stall is seen by every message that it delays. */
export function atRate(server: Server, bodies: string[], perSecond: number, ms: number): Promise<Outcome> {
  return measured(server, bodies, async (send) => {
    const acknowledgements: Promise<unknown>[] = []
    for (const start = performance.now(); performance.now() - start < ms; await pause(1)) {
      const due = ((performance.now() - start) * perSecond) / 1000
      while (acknowledgements.length < due) acknowledgements.push(send(acknowledgements.length % bodies.length))
    }
    await Promise.all(acknowledgements)
  })
}

/** Ends when every message has been acknowledged, has reached the right person whole, and has been marked read. */
async function measured(
  server: Server,
  bodies: string[],
  sending: (send: (from: number) => Promise<unknown>) => Promise<void>,
): Promise<Outcome> {
  const underWay = new Map<string, number>()
  const times: number[] = []
  server.onArrival = (to, id, body) => {
    assert(body === bodies[partnerOf(to)], `${server.name} delivered the wrong message.`)
    const sentAt = underWay.get(id)
    if (sentAt !== undefined) times.push(performance.now() - sentAt)
    underWay.delete(id)
  }
  const [start, cpuAtStart] = [performance.now(), cpuMs(server.pids)]
  await sending((from) => {
    const id = messageId(randomHalf() + randomHalf())
    underWay.set(id, performance.now())
    return server.send(from, id, bodies[from] as string)
  })
  for (const sent = performance.now(); underWay.size > 0; await pause(1))
    assert(performance.now() - sent < PATIENCE_MS, `${server.name} never delivered ${underWay.size} messages.`)
  await server.settled()
  const messages = times.length
  return {
    times,
    perSecond: (1000 * messages) / (performance.now() - start),
    cpuMicrosEach: (1000 * (cpuMs(server.pids) - cpuAtStart)) / messages,
  }
}
