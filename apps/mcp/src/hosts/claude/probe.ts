import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson, SessionState } from "@crosstalk/protocol"
import * as z from "zod"
import { findClaude, runClaude } from "./program.ts"

const Agents = z.array(z.object({ pid: z.number().optional(), status: z.string().optional() }))

/** Asks Claude Code for its true state. Esc and a dismissed dialog fire no hook, so nothing else would tell us. */
export async function probeState(settings: Settings): Promise<SessionState | undefined> {
  const claude = settings.host.entrypoint && findClaude(settings)
  if (!claude) return undefined
  const listed = await runClaude(claude, ["agents", "--json"]).catch(logged(settings.home, "probe the host"))
  const agents = parseJson(Agents, listed ?? "")
  return SessionState.safeParse(agents?.find(({ pid }) => pid === settings.host.pid)?.status).data
}
