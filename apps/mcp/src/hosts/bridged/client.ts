/** How a host's hooks and bridge reach the server. Every hook loads this, so it imports nothing heavy. */
import { lstatSync } from "node:fs"
import { connect, type Socket } from "node:net"
import { dirname } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { type Endpoint, findEndpoints } from "@crosstalk/session/turn"
import type { Bridge, HostEvent, Outcome } from "./events.ts"
import { type Handlers, Rpc } from "./rpc.ts"

/** A server that has not answered a ping by then is taken to be dead. */
const PING_PATIENCE_MS = 5000
const PING_EVERY_MS = 1000
/** A server answers its host before it has loaded the code that writes its endpoint. */
const START_PATIENCE_MS = 5000
const START_POLL_MS = 100
const REDIAL_MS = 1000

export function endpointOf(home: string, key: string): Endpoint | undefined {
  return findEndpoints(home, (each) => each === key)[0]
}

/** An endpoint outlasts its socket's folder, and any user can then make a folder of that name. So it must be ours alone. */
export function dial(path: string): Socket | undefined {
  const folder = lstatSync(dirname(path), { throwIfNoEntry: false })
  return folder && folder.uid === process.getuid?.() && (folder.mode & 0o077) === 0 ? connect(path) : undefined
}

/** Tells the conversation's server of an event. With no server to hear it, the journal decides. */
export async function report(home: string, key: string, event: HostEvent): Promise<Outcome> {
  const isOurCall = event.type === "before_tool" && event.tool.kind === "ours"
  const deadline = performance.now() + (isOurCall || event.type === "starting" ? START_PATIENCE_MS : 0)
  while (!endpointOf(home, key) && performance.now() < deadline) await pause(START_POLL_MS)
  const endpoint = endpointOf(home, key)
  if (!endpoint && !isOurCall) return {}
  const outcome = endpoint && (await whileAlive(endpoint, event).catch(() => undefined))
  return outcome ?? (await import("./without-server.ts")).decideWithoutServer(endpoint, event)
}

/** The reply may wait for a human, so only the pings have a time limit. */
async function whileAlive({ socket: path }: Endpoint, event: HostEvent): Promise<Outcome | undefined> {
  const socket = dial(path)
  if (!socket) return undefined
  const rpc = Rpc.over(socket)
  const ping = (): Promise<unknown> => rpc.request("ping", {}, AbortSignal.timeout(PING_PATIENCE_MS))
  const keepPinging = async (): Promise<never> => {
    for (;;) await pause(PING_EVERY_MS, undefined, { signal: rpc.closed }).then(ping)
  }
  try {
    // Otherwise a stalled server would record the event late, when it no longer holds.
    await ping()
    return await Promise.race([rpc.request<Outcome>("event", event), keepPinging()])
  } finally {
    socket.destroy()
  }
}

/** Resolves when the server has gone. */
function listen(socket: Socket, bridge: Bridge): Promise<void> {
  Rpc.over(socket, bridge as Handlers).notify("listen")
  return new Promise((resolve) => socket.on("close", () => resolve()))
}

/** Serves whichever server holds the endpoint, for as long as the host runs. */
export async function keepListening(home: string, key: () => string, bridge: Bridge): Promise<never> {
  const started = performance.now()
  for (;;) {
    const endpoint = endpointOf(home, key())
    const socket = endpoint && dial(endpoint.socket)
    if (socket) await listen(socket, bridge)
    await pause(performance.now() - started < START_PATIENCE_MS ? START_POLL_MS : REDIAL_MS, undefined, { ref: false })
  }
}
