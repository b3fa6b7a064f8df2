import { join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson } from "@crosstalk/protocol"
import type { HeadlessRun, RunHeadless } from "@crosstalk/session"
import * as z from "zod"
import { settingIn } from "../../plugin/host-files.ts"
import { runToEnd } from "../common/process-tree.ts"

const AGENT = "stand-in"
/** The user's configuration is left out, with its servers, plugins and instructions. These choose their model. */
const HANDED_OVER = ["provider", "model", "small_model", "enabled_providers", "disabled_providers"]
const SESSION_VARIABLE = /^(CROSSTALK_ENDPOINT|OPENCODE_(CONFIG.*|PERMISSION|PID|AUTO_SHARE))$/

const Event = z.object({
  type: z.string(),
  part: z.object({ text: z.string().optional() }).optional(),
  error: z.object({ name: z.string() }).optional(),
})

/** Undefined where no `opencode` can be found. */
export function opencodeHeadless(settings: Settings): RunHeadless | undefined {
  const opencode = findProgram("opencode", settings.searchPath)
  if (!opencode) return undefined
  return async (run, stop) => {
    const provider = providerSettings(settings)
    // Left to itself, OpenCode may pick a provider that its user has never sent code to.
    if (!provider.model) throw new Error("opencode.json names no model")
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SESSION_VARIABLE.test(name))),
      ...{ PWD: run.folder, XDG_CONFIG_HOME: run.folder, OPENCODE_DB: join(run.folder, "opencode.db") },
      ...{ OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_DISABLE_CLAUDE_CODE: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" },
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...provider, ...configFor(run) }),
    }
    const args = ["run", "--pure", "--agent", AGENT, "--title", AGENT, "--format", "json"]
    const { output, ending } = await runToEnd(opencode, args, { cwd: run.folder, env }, stop)
    const events = output.split("\n").flatMap((line) => parseJson(Event, line) ?? [])
    const error = events.find(({ type }) => type === "error")
    if (error || events.length === 0) throw new Error(`opencode ${error ? `failed: ${error.error?.name}` : ending}`)
    const lastStep = events.slice(events.findLastIndex(({ type }) => type === "step_start"))
    return lastStep.flatMap(({ type, part }) => (type === "text" && part?.text) || []).join("\n")
  }
}

function configFor({ brief, server, maxTurns }: HeadlessRun): object {
  // For every agent, since an unknown `--agent` falls back to the default one.
  const permission = { "*": "deny", "crosstalk_*": "allow" }
  return {
    ...{ permission, share: "disabled", snapshot: false },
    mcp: { crosstalk: { type: "local", command: [server.command, ...server.args] } },
    agent: { [AGENT]: { mode: "primary", prompt: brief, steps: maxTurns, permission } },
  }
}

function providerSettings({ configOf }: Settings): Record<string, unknown> {
  const files = ["opencode.json", "opencode.jsonc"].map((name) => join(configOf.opencode, name))
  const entries = files.flatMap((file) => HANDED_OVER.map((name) => [name, settingIn(file, [name])]))
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}
