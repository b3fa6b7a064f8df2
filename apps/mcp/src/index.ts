import { once } from "node:events"
import { isRunning } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"
import { TIMING, type Timing } from "@crosstalk/session/timing"
import type { Agent } from "./agent.ts"
import { type Streams, serveOn } from "./stdio.ts"
import { INSTRUCTIONS, listTools } from "./tools/catalogue.ts"

/** Long enough for a host's `tools/list` to be answered before the client's code is loaded. */
const LOAD_DELAY_MS = 20
/** For a host that dies while something else keeps our input open. We must be gone in two seconds. */
const HOST_CHECK_MS = 1500

/** Serves one session until its host goes away or `stop` fires. */
export async function serve(
  settings: Settings,
  streams: Streams,
  stop: AbortSignal,
  timing: Timing = TIMING,
): Promise<void> {
  let agent: Promise<Agent> | undefined
  const load = (): Promise<Agent> => {
    agent ??= import("./agent.ts").then(({ Agent }) => Agent.start(settings, line, timing))
    return agent
  }
  const ended = new Promise<unknown>((resolve) => {
    once(stop, "abort").then(resolve)
    const watch = setInterval(
      () => isRunning(settings.host.pid) || resolve(clearInterval(watch)),
      HOST_CHECK_MS,
    ).unref()
  })
  const line = await serveOn(streams, {
    instructions: INSTRUCTIONS,
    offersChannel: settings.wake === "channel",
    list: listTools,
    call: async (name, args, call) => (await load()).call(name, args, call),
  })
  let loading: NodeJS.Timeout | undefined
  line.initialized.then(() => {
    loading = setTimeout(load, LOAD_DELAY_MS)
  })
  // A session that cannot hear its host must give up its lease, or senders would be told that it gets a notice.
  await Promise.race([ended, line.closed])
  clearTimeout(loading)
  await (await agent)?.close()
}

export async function serveStdio(settings: Settings): Promise<never> {
  const stop = new AbortController()
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort())
  // The host does not restart a server that has died, and every hook would then print an error.
  process.on("uncaughtException", (error) => console.error(`crosstalk: ${error.stack}`))
  await serve(settings, { input: process.stdin, output: process.stdout }, stop.signal)
  process.exit(0)
}
