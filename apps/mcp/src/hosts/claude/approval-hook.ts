import { basename } from "node:path"
import { text } from "node:stream/consumers"
import { Accounts, Registrations } from "@crosstalk/client"
import { isRunning } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson } from "@crosstalk/protocol"
import * as z from "zod"
import { Prompts } from "./prompts.ts"

const HookInput = z.object({
  tool_name: z.string(),
  tool_input: z.unknown(),
  session_id: z.string().default(""),
  agent_id: z.string().default(""),
})

const POLL_MS = 200

/** These dialogs ask for more than a yes or a no. */
const NOT_PERMISSIONS = ["AskUserQuestion", "ExitPlanMode"]

/** Runs beside the local dialog. It ends if the human answers there first, and printing nothing decides nothing. */
export async function relayPrompt({ home, folder, session, approvals, host }: Settings): Promise<void> {
  const prompt = parseJson(HookInput, await text(process.stdin))
  if (!prompt || NOT_PERMISSIONS.includes(prompt.tool_name)) return
  const over = new AbortController()
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => over.abort())
  const prompts = new Prompts(home, host.pid)
  setInterval(() => {
    if (!isRunning(host.pid) || prompts.settledSince(prompt.agent_id, performance.timeOrigin)) over.abort()
  }, POLL_MS).unref()

  const accounts = new Accounts(home)
  const account = accounts.open(accounts.at(folder), { folder })
  try {
    const from =
      new Registrations(account.home).of(prompt.session_id)?.name ??
      session.name ??
      `the session in ${basename(folder)}`
    const allow = await account.approvals.request(
      { tool: prompt.tool_name, input: prompt.tool_input, from, approver: approvals?.approver },
      over.signal,
    )
    if (allow === undefined) return
    const decision = allow
      ? { behavior: "allow" }
      : { behavior: "deny", message: "Your user denied this, from another session or terminal." }
    console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } }))
  } finally {
    // Ends the wait for the next renewal, which would keep the host waiting for this process.
    over.abort()
    await account.close()
  }
}
