import { type ChildProcess, execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { findBinary, invocation } from "@crosstalk/client/platform"
import { currentSearchPath, type Settings } from "@crosstalk/client/settings"
import { parseJson } from "@crosstalk/protocol"
import type { HeadlessRun, RunHeadless } from "@crosstalk/session"
import * as z from "zod"
import { claudeConfigOf, findClaude } from "./program.ts"

const SERVER = "crosstalk"
/** After SIGTERM, Claude Code takes itself off the list of running sessions. */
const EXIT_PATIENCE_MS = 2000
const PROMPT = "A question is waiting. Call the question tool."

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
    stop.throwIfAborted()
    const [program, args, options] = invocation(claude, argumentsFor(run, providerSettings(settings)))
    const inherited = Object.entries(process.env).filter(([name]) => !SESSION_VARIABLE.test(name))
    const env = { ...Object.fromEntries(inherited), ...OWN_VARIABLES, CLAUDE_CODE_TMPDIR: run.folder }
    // In a process group of its own, which its server and that server's git share.
    const child = spawn(program, args, { ...options, cwd: run.folder, env, detached: process.platform !== "win32" })
    let killing: NodeJS.Timeout | undefined
    const end = (): void => {
      signalTree(child, "SIGTERM")
      killing = setTimeout(signalTree, EXIT_PATIENCE_MS, child, "SIGKILL")
    }
    stop.addEventListener("abort", end)
    child.on("exit", () => signalTree(child, "SIGKILL"))
    // If it ends before reading its input, its exit status says why.
    child.stdin.on("error", () => {}).end(PROMPT)
    try {
      const [output, errors, [code, signal]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "exit"),
      ])
      const outcome = parseJson(Outcome, output)
      if (!outcome) throw new Error(`claude ended with ${signal ?? `status ${code}`}. ${errors}`)
      if (outcome.subtype === "error_max_turns") throw new Error(`it used all of its ${run.maxTurns} turns`)
      if (outcome.is_error) throw new Error(`claude failed: ${outcome.result ?? outcome.subtype}`)
      return outcome.result ?? ""
    } finally {
      stop.removeEventListener("abort", end)
      clearTimeout(killing)
    }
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

function signalTree({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return
  if (process.platform === "win32") {
    const taskkill = findBinary("taskkill", currentSearchPath())
    if (taskkill && exitCode === null)
      execFile(taskkill, ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => {})
    return
  }
  try {
    process.kill(-pid, signal)
  } catch {
    // The group has already ended.
  }
}
