import { setTimeout as pause } from "node:timers/promises"
import type { Account } from "@crosstalk/client"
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
  host: "was woken by its host",
  turn: "became busy, and was told by a hook within its turn",
}

/** Sends a real message to an idle session on this machine, which costs that session one short turn. */
export async function checkWake(account: Account, patienceMs: number): Promise<Finding> {
  const machine = (await account.devices.list()).find((device) => device.current)?.name
  const here = (await account.peers.me()).sessions.filter((session) => session.machine === machine)
  if (here.length === 0) return unproved("no session is open on this machine; open your agent, and run this again")
  let finding = unproved("every session here is busy; run this again from a terminal, while one is idle")
  const trace = new WakeTrace(account.home)
  trace.listen()
  try {
    // A headless run cannot be woken, and says nothing about the others.
    for (const { name } of here.filter(({ state }) => state === "idle")) {
      finding = await prove(account, `me/${name}`, trace, patienceMs)
      if (finding.status !== "failed") break
    }
    return finding
  } finally {
    trace.stop()
  }
}

async function prove(account: Account, to: string, trace: WakeTrace, patienceMs: number): Promise<Finding> {
  const sent = await account.messages.send({ to, text: TEXT, fromAgent: DOCTOR })
  const path = await poll(() => trace.pathOf(sent.id), patienceMs)
  // A host can silently drop a channel notification, so on that path only a read proves the wake.
  if (path && (path !== "channel" || (await poll(() => wasRead(account, sent.id), patienceMs))))
    return ok(`${to} ${PATHS[path]}`)
  await account.messages.markRead([(await account.messages.get(sent.id)).delivery])
  return path
    ? unproved(`${to} was told on the channel, and did not read; if its host has no channels, unset CROSSTALK_WAKE`)
    : failed(`A message to ${to} did not wake it.`, RESTART)
}

async function wasRead(account: Account, id: RandomId): Promise<boolean> {
  return (await account.messages.receipts(id)).messages[0]?.recipients[0]?.status === "read"
}

async function poll<Value>(look: () => Value | Promise<Value>, patienceMs: number): Promise<Value> {
  for (const deadline = performance.now() + patienceMs; ; await pause(POLL_MS)) {
    const value = await look()
    if (value || performance.now() > deadline) return value
  }
}
