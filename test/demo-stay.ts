/** The demo's last scene: a scripted Marie, who writes to each session that Paul opens and answers what he sends. */
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { shellWord } from "@crosstalk/client/platform"
import { readSettings } from "@crosstalk/client/settings"
import { assemblePlugin } from "@crosstalk/mcp/install"
import { CHECKOUT, type Machine } from "./support/machine.ts"
import type { Host } from "./support/mcp.ts"

const LOOK_MS = 500
const QUESTION = "Hello Paul. What is the project in your folder, in one sentence? Please reply to me."

interface Read {
  id: string
  kind: string
  replyTo?: string
}

export async function stay(paul: Machine, marie: Machine, session: Host): Promise<never> {
  const settings = readSettings(paul.home, { PATH: process.env.PATH })
  const plugin = assemblePlugin(settings, join(CHECKOUT, "dist", "plugin"))
  console.log(`In another terminal, in any project, run this. It loads the plugin for that session, and installs nothing.

  CROSSTALK_HOME=${shellWord(paul.home)} claude --plugin-dir ${shellWord(plugin)}

Type nothing, and Marie's question wakes it. Then say "ask Marie which port staging uses".
Ctrl-C here ends the demo; close that session first.\n`)

  const greeted = new Set<string>()
  for (let heard = session.notices.length; ; await pause(LOOK_MS)) {
    for (const [address] of (await session.use("peers")).matchAll(/paul\/[\w-]+(?=: idle)/g)) {
      if (greeted.has(address)) continue
      greeted.add(address)
      await session.use("send", { to: address, text: QUESTION, intent: "question" })
      console.log(`  Marie wrote to ${address}.`)
    }
    if (session.notices.length === heard) continue
    heard = session.notices.length
    for (const received of await marie.json<Read[]>("read", "--all"))
      console.log(`  ${await respond(session, received)}`)
  }
}

async function respond(session: Host, { id, kind, replyTo }: Read): Promise<string> {
  const answer = async (text: string, outcome: string): Promise<boolean> =>
    !(await session.call("answer", { message_id: id, text, outcome })).isError
  if (kind === "ask" && (await answer("I am a script with one answer: staging uses port 8080.", "answer")))
    return "Marie answered your question."
  if (kind === "handoff" && (await answer("I am a script, and cannot take work.", "decline")))
    return "Marie declined your handoff."
  // A reply to a reply would keep two agents talking, at the reader's cost.
  if (kind !== "message" || replyTo) return `Marie read your ${replyTo ? "reply" : kind}.`
  await session.use("send", { to: "paul", text: "Got it, thanks. No need to reply.", reply_to: id })
  return "Marie replied to your message."
}
