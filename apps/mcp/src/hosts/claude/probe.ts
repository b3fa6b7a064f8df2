import { readFile } from "node:fs/promises"
import { join } from "node:path"
import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson, SessionState } from "@crosstalk/protocol"
import * as z from "zod"
import { runHost } from "../common/program.ts"
import { claudeConfigOf, findClaude } from "./program.ts"

const Listing = z.object({ pid: z.number().optional(), status: z.string().optional() })
type Listing = z.infer<typeof Listing>

/** Asks Claude Code for its true state. Esc and a dismissed dialog fire no hook, so nothing else would tell us. */
export async function probeState(settings: Settings): Promise<SessionState | undefined> {
  if (!settings.host.entrypoint) return undefined
  const listing = await listedByCommand(settings)
    .catch(() => listedOnDisk(settings))
    .catch(logged(settings.home, "probe the host"))
  return SessionState.safeParse(listing?.status).data
}

async function listedByCommand(settings: Settings): Promise<Listing | undefined> {
  const claude = findClaude(settings)
  if (!claude) throw new Error("Claude Code was not found.")
  const listings = parseJson(z.array(Listing), await runHost(claude, ["agents", "--json"]))
  return listings?.find(({ pid }) => pid === settings.host.pid)
}

/** `disableAgentView` turns the command off. The session still keeps this file, which is not documented. */
async function listedOnDisk(settings: Settings): Promise<Listing | undefined> {
  const path = join(claudeConfigOf(settings), "sessions", `${settings.host.pid}.json`)
  return parseJson(Listing, await readFile(path, "utf8"))
}
