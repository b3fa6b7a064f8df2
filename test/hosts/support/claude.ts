import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, realpathSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { refuseNetwork } from "../../support/isolation.ts"
import { until } from "../../support/until.ts"
import type { Model } from "./model.ts"
import { claudeBin } from "./release.ts"
import { openTerminal, type Terminal } from "./terminal.ts"

type Env = Record<string, string>

/** `env` comes from `prepareClaude`. Nothing is inherited from the test's own environment. */
export interface Machine {
  env: Env
  cwd: string
}

export interface ClaudeOptions {
  model: Pick<Model, "url">
  permissionMode?: "manual" | "acceptEdits" | "bypassPermissions" | "plan" | "dontAsk"
  allowedTools?: string[]
  env?: Env
  args?: string[]
  columns?: number
  /** A command that runs the terminal UI as its last arguments. */
  within?: string[]
}

export interface Claude extends Terminal {
  prompt(text: string): Promise<void>
  /** Waits for a dialog and closes it with this key: `Enter` approves, `Escape` refuses, a digit picks an option. */
  answer(key: string): Promise<void>
  /** Answers a dialog that an MCP server opened. */
  choose(button: "Accept" | "Decline"): Promise<void>
}

export const IN_AN_EDITOR = { CLAUDE_CODE_ENTRYPOINT: "claude-vscode" }

const DUMMY_KEY = "not-a-key-the-model-is-scripted"
const HEADLESS_TIMEOUT_MS = 30_000
const EMPTY_INPUT = /^─+.*\n❯\s*(Try ".*)?\n─+/m
const FILLED_INPUT = /^─+.*\n❯\s(?!Try ") *\S/m
const DIALOG = /^─+\n(?:(?!─).*\n|─+\n(?= +\d))*?.*esc to cancel/im
const KEY_ATTEMPTS = 15
const KEY_PATIENCE_MS = 1000

/** Sets Claude Code up in a scratch home, past its first-run questions, and returns the environment that finds it. */
export function prepareClaude(env: Env, cwd: string): Env {
  refuseNetwork()
  if (!env.HOME || !env.PATH) throw new Error("Claude Code needs a scratch HOME and a PATH.")
  const config = join(env.HOME, ".claude")
  const runtime = join(env.HOME, ".run")
  for (const folder of [config, runtime]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [realpathSync(cwd)]: { hasTrustDialogAccepted: true } },
  }
  // Exclusive, so that a real home is never overwritten.
  writeFileSync(join(config, ".claude.json"), JSON.stringify(answers), { flag: "wx" })
  return {
    ...env,
    PATH: `${claudeBin}:${env.PATH}`,
    TERM: "xterm-256color",
    XDG_RUNTIME_DIR: runtime,
    CLAUDE_CONFIG_DIR: config,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    // Nothing listens here. With the default address, each `claude plugin` command stalls for 17 s when offline.
    ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  }
}

/** Opens the terminal UI and waits until it takes input. */
export async function startClaude(machine: Machine, options: ClaudeOptions): Promise<Claude> {
  const { args, env } = launch(machine, options)
  const terminal = openTerminal(
    [...(options.within ?? []), `${claudeBin}/claude`, ...args],
    env,
    machine.cwd,
    options.columns,
  )
  await terminal.sees(EMPTY_INPUT).catch(async (error: unknown) => {
    await terminal.close()
    throw error
  })
  const claude: Claude = {
    ...terminal,
    async prompt(text) {
      terminal.type(text)
      // An Enter that arrives together with the text is taken as part of it.
      await terminal.sees(FILLED_INPUT)
      terminal.press("Enter")
    },
    async answer(key) {
      await terminal.sees(DIALOG)
      const dialog = () => terminal.screen().match(DIALOG)?.[0]
      // A dialog ignores keys just after it opens, and nothing on the screen says for how long.
      for (let attempt = 0; attempt < KEY_ATTEMPTS; attempt++) {
        const asked = dialog()
        terminal.press(key)
        if (await until(() => dialog() !== asked, KEY_PATIENCE_MS)) return
      }
      throw new Error(`The dialog ignores ${key}:\n${terminal.screen().trimEnd()}`)
    },
    async choose(button) {
      await terminal.sees(/Accept .* Decline/)
      if (!terminal.screen().includes(`❯ ${button}`)) await claude.answer("Up")
      await terminal.sees(`❯ ${button}`)
      await claude.answer("Enter")
    },
  }
  return claude
}

/** Runs `claude -p` to its end and returns what it printed. Rejects unless it exits with 0. */
export async function runHeadless(machine: Machine, prompt: string, options: ClaudeOptions): Promise<string> {
  const { args, env } = launch(machine, options)
  const limits = { timeout: HEADLESS_TIMEOUT_MS, killSignal: "SIGKILL" } as const
  const run = promisify(execFile)(`${claudeBin}/claude`, ["-p", ...args], { env, cwd: machine.cwd, ...limits })
  run.child.stdin?.end(prompt)
  return (await run).stdout.trim()
}

/** Runs Claude Code as an editor does, with no terminal and its input held open. Gives the way to close it. */
export function startEmbedded(machine: Machine, options: ClaudeOptions): () => Promise<unknown> {
  const { args, env } = launch(machine, options)
  const streaming = ["--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
  const child = spawn(`${claudeBin}/claude`, [...streaming, ...args], {
    env: { ...env, ...IN_AN_EDITOR },
    cwd: machine.cwd,
    stdio: ["pipe", "ignore", "inherit"],
  })
  const exited = once(child, "exit")
  return () => {
    child.kill()
    return exited
  }
}

/** Runs a command such as `claude plugin list`, and returns what it printed. Rejects unless it exits with 0. */
export async function claudeCommand({ env, cwd }: Machine, ...args: string[]): Promise<string> {
  refuseNetwork()
  return (await promisify(execFile)(`${claudeBin}/claude`, args, { env, cwd })).stdout
}

function launch(machine: Machine, options: ClaudeOptions): { args: string[]; env: Env } {
  refuseNetwork()
  if (machine.env.ANTHROPIC_API_KEY !== DUMMY_KEY) throw new Error("Pass the environment that prepareClaude returned.")
  const { model, permissionMode = "manual", allowedTools = [], env, args = [] } = options
  return {
    args: ["--permission-mode", permissionMode, ...allowedTools.map((tool) => `--allowedTools=${tool}`), ...args],
    env: { ...machine.env, ...env, ANTHROPIC_BASE_URL: model.url },
  }
}
