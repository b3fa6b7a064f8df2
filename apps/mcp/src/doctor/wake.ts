import { setTimeout as pause } from "node:timers/promises"
import { type Client, devicesOf, peerOf, receipts, send } from "@crosstalk/client"
import { type Finding, failed, ok, unproved } from "@crosstalk/client/doctor"
import type { RandomId } from "@crosstalk/protocol"
import { DOCTOR, type WakePath, WakeTrace } from "@crosstalk/session"

const TEXT = "This is a test from `crosstalk doctor`. It needs no reply and no action."
const POLL_MS = 100
const RESTART =
  "Restart that session, since one loads the plugin only as it starts. In it, /hooks and /mcp should both list crosstalk."

const PATHS: Record<WakePath, string> = {
  waiter: "was woken by the waiter hook",
  bell: "was woken by the bell, the slower of the two hooks",
  channel: "was woken by the channel",
  turn: "became busy, and was told by a hook within its turn",
}

/** Sends a real message to an idle session on this machine, which costs that session one short turn. */
export async function checkWake(client: Client, patienceMs: number): Promise<Finding> {
  const machine = devicesOf(client.contacts).find((device) => device.current)?.name
  const here = (await peerOf(client, client.contacts.me)).sessions.filter((session) => session.machine === machine)
  if (here.length === 0) return unproved("no session is open on this machine; open `claude`, and run this again")
  let finding = unproved("every session here is busy; run this again from a terminal, while one is idle")
  const trace = new WakeTrace(client.home)
  trace.listen()
  try {
    // A headless run cannot be woken, and says nothing about the others.
    for (const { name } of here.filter(({ state }) => state === "idle")) {
      finding = await prove(client, `me/${name}`, trace, patienceMs)
      if (finding.status !== "failed") break
    }
    return finding
  } finally {
    trace.stop()
  }
}

async function prove(client: Client, to: string, trace: WakeTrace, patienceMs: number): Promise<Finding> {
  const sent = await send(client, { to, text: TEXT, fromAgent: DOCTOR })
  const path = await poll(() => trace.pathOf(sent.id), patienceMs)
  // A host drops what comes on the channel in silence, so there only a read is proof.
  if (path && (path !== "channel" || (await poll(() => wasRead(client, sent.id), patienceMs))))
    return ok(`${to} ${PATHS[path]}`)
  await client.inbox.consume([(await client.inbox.get(sent.id)).delivery])
  return path
    ? unproved(`${to} was told on the channel, and did not read; if its host has no channels, unset CROSSTALK_WAKE`)
    : failed(`A message to ${to} did not wake it.`, RESTART)
}

async function wasRead(client: Client, id: RandomId): Promise<boolean> {
  return (await receipts(client, id)).messages[0]?.recipients[0]?.status === "read"
}

async function poll<Value>(look: () => Value | Promise<Value>, patienceMs: number): Promise<Value> {
  for (const deadline = performance.now() + patienceMs; ; await pause(POLL_MS)) {
    const value = await look()
    if (value || performance.now() > deadline) return value
  }
}
