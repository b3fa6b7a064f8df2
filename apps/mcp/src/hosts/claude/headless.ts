import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson } from "@crosstalk/protocol"
import type { HeadlessRun, RunHeadless } from "@crosstalk/session"
import * as z from "zod"
import { runToEnd } from "../common/process-tree.ts"
import { claudeConfigOf, findClaude } from "./program.ts"

const SERVER = "crosstalk"

/**
 * Variables that tie a process to the working session or its editor, or wrap a server. Others may configure the model
 * provider.
 */
const SESSION_VARIABLE =
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|PLUGIN_.*)|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SHELL_PREFIX|(SESSION|MESSAGING|CHILD|LAUNCHED_BY|PLUGIN)_.*))$/
const OWN_VARIABLES = {
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  ENABLE_TOOL_SEARCH: "false",
}

/** `--restricted` ignores the user's settings. These log them in or choose their model, so they are handed over. */
const ProviderSettings = z
  .object({
    apiKeyHelper: z.unknown(),
    awsAuthRefresh: z.unknown(),
    awsCredentialExport: z.unknown(),
    gcpAuthRefresh: z.unknown(),
    model: z.unknown(),
    modelOverrides: z.unknown(),
    // The rest of `env` is in our own environment. Claude Code keeps this one from its servers.
    env: z.object({ CLAUDE_CODE_OAUTH_TOKEN: z.string().optional() }),
  })
  .partial()

const Outcome = z.object({ subtype: z.string(), is_error: z.boolean(), result: z.string().optional() })

/** Undefined where no `claude` can be found. */
export function claudeHeadless(settings: Settings): RunHeadless | undefined {
  const claude = findClaude(settings)
  if (!claude) return undefined
  return async (run, stop) => {
    const inherited = Object.entries(process.env).filter(([name]) => !SESSION_VARIABLE.test(name))
    const env = { ...Object.fromEntries(inherited), ...OWN_VARIABLES, CLAUDE_CODE_TMPDIR: run.folder }
    const args = argumentsFor(run, providerSettings(settings))
    const { output, ending } = await runToEnd(claude, args, { cwd: run.folder, env }, stop)
    const outcome = parseJson(Outcome, output)
    if (!outcome) throw new Error(`claude ${ending}`)
    if (outcome.subtype === "error_max_turns") throw new Error(`it used all of its ${run.maxTurns} turns`)
    if (outcome.is_error) throw new Error(`claude failed: ${outcome.result ?? outcome.subtype}`)
    return outcome.result ?? ""
  }
}

/** Texts go in files: other users can read a command line, and the shell of Windows would mangle them. */
function argumentsFor({ brief, server, folder, maxTurns }: HeadlessRun, provider: object): string[] {
  const file = (name: string, content: string): string => {
    writeFileSync(join(folder, name), content, { mode: 0o600 })
    return join(folder, name)
  }
  const servers = { mcpServers: { [SERVER]: { ...server, alwaysLoad: true } } }
  return [
    ["--print", "--restricted", "--disable-slash-commands", "--no-session-persistence", "--strict-mcp-config"],
    ["--tools", ""],
    ["--mcp-config", file("servers.json", JSON.stringify(servers))],
    ["--allowedTools", `mcp__${SERVER}`],
    ["--permission-prompts", "none"],
    ["--settings", file("settings.json", JSON.stringify({ ...provider, disableAllHooks: true }))],
    ["--system-prompt-file", file("brief.txt", brief)],
    ["--max-turns", String(maxTurns)],
    ["--output-format", "json"],
  ].flat()
}

function providerSettings(settings: Settings): object {
  const path = join(claudeConfigOf(settings), "settings.json")
  return (existsSync(path) && parseJson(ProviderSettings, new TextDecoder().decode(readFileSync(path)))) || {}
}
