import { setTimeout as pause } from "node:timers/promises"
import type { Account, PeerSession } from "@crosstalk/client"
import { type Finding, failed, ok, unproved } from "@crosstalk/client/doctor"
import type { RandomId } from "@crosstalk/protocol"
import { DOCTOR, type WakePath, WakeTrace } from "@crosstalk/session"
import { HOST_NAMES } from "../hosts/common/names.ts"

const TEXT = "This is a test from `crosstalk doctor`. It needs no reply and no action."
const POLL_MS = 100
const RESTART =
  "Restart that session, since one loads the plugin only as it starts. In it, /hooks and /mcp should both list crosstalk. If only /mcp does, ask your administrator about allowManagedHooksOnly."

const PATHS: Record<WakePath, string> = {
  waiter: "was woken by the waiter hook",
  bell: "was woken by the bell, the slower of the two hooks",
  channel: "was woken by the channel",
  host: "was woken by its host",
  turn: "became busy, and was told by a hook within its turn",
}

/** For the hosts that say themselves when they cannot be woken. */
const WHY_NOT: Record<string, string> = {
  [HOST_NAMES.codex]:
    "Codex needs its daemon and trusted hooks, and waits a minute after another thread has started in the repository",
  [HOST_NAMES.opencode]: "OpenCode needs the plugin, and its terminal interface",
  [HOST_NAMES.copilot]: "Copilot CLI needs its experimental setting, and wakes only the conversation last used",
  [HOST_NAMES.gemini]: "Gemini CLI needs its two settings, and an agent that has read a file or its mail",
}

/** Sends a real message to an idle session of each host on this machine, which costs that session one short turn. */
export async function checkWake(account: Account, patienceMs: number): Promise<Finding> {
  const machine = (await account.devices.list()).find((device) => device.current)?.name
  const here = (await account.peers.list()).me.sessions.filter((session) => session.machine === machine)
  if (here.length === 0) return unproved("no session is open on this machine; open your agent, and run this again")
  const idle = here.filter(({ state }) => state === "idle")
  if (idle.length === 0)
    return unproved("every session here is busy; run this again from a terminal, while one is idle")
  const trace = new WakeTrace(account.home)
  trace.listen()
  const findings: Finding[] = []
  try {
    for (const host of new Set(idle.map(({ host }) => host))) {
      const sessions = idle.filter((session) => session.host === host)
      findings.push(await proveAny(sessions, (to) => prove(account, to, trace, patienceMs)))
    }
  } finally {
    trace.stop()
  }
  const detail = findings.map((finding) => finding.detail).join("; ")
  if (findings.every(({ status }) => status === "ok")) return ok(detail)
  // Some other MCP client may be open beside a host that works.
  const oneWoke = findings.some(({ status }) => status === "ok")
  return (!oneWoke && findings.find(({ status }) => status === "failed")) || unproved(detail)
}

/** A headless run cannot be woken, and says nothing about the others. */
async function proveAny(sessions: PeerSession[], prove: (to: string) => Promise<Finding>): Promise<Finding> {
  let finding = unproved("")
  for (const { name, host, wakeable } of sessions) {
    const whyNot = !wakeable && WHY_NOT[host ?? ""]
    finding = whyNot ? unproved(`me/${name} cannot be woken: ${whyNot}`) : await prove(`me/${name}`)
    if (!whyNot && finding.status !== "failed") break
  }
  return finding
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
