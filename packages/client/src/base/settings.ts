/** The one place where a person's side reads the environment. It loads nothing heavy: hooks import it. */
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import { defaultHome } from "./platform.ts"

export interface SessionSettings {
  name?: string
  role?: string
  project?: string
  /** Addresses or roles. */
  allow?: string[]
  block?: string[]
  broadcastRoles?: string[]
}

export interface Settings {
  home: string
  /** The folder that the session works in. */
  folder: string
  session: SessionSettings
  /** Set if this session's permission prompts also go to its own person. */
  approvals: { approver: string | undefined } | undefined
  wake: string
  searchPath: string
  /** Where Claude Code keeps its settings, if not in the usual place. */
  claudeConfig: string | undefined
  /** Claude Code starts its servers through a command of the user's. */
  shellPrefixed: boolean
  /** This process is in the sandbox of Claude Code's shell. */
  sandboxed: boolean
  /** The same for the other hosts. */
  configOf: { codex: string; opencode: string; copilot: string; gemini: string }
  /** The host whose plugin started this server, if it is not Claude Code. */
  plugin?: keyof Settings["configOf"]
  /** What Claude Code tells the processes that it starts. */
  host: { pid: number; entrypoint: string | undefined; conversation: string | undefined }
  /** For a command that an agent runs in its shell: the process id of that agent's host. */
  shellOf: number | undefined
  /** How the key of each conversation that may have started this process begins, in a host other than Claude Code. */
  endpointKeys: string[]
}

/** `installedHome` is where the plugin was installed from, for a Claude Code that starts with other variables. */
export function readSettings(installedHome?: string, env: NodeJS.ProcessEnv = process.env): Settings {
  const setting = (name: string): string | undefined => env[name]?.trim() || undefined
  const list = (name: string): string[] | undefined =>
    setting(name)
      ?.split(",")
      .map((entry) => entry.trim())
      .filter(Boolean)
  return {
    home: resolve(setting("CROSSTALK_HOME") ?? installedHome ?? defaultHome()),
    folder: setting("CLAUDE_PROJECT_DIR") ?? process.cwd(),
    session: {
      name: setting("CROSSTALK_SESSION_NAME"),
      role: setting("CROSSTALK_SESSION_ROLE"),
      project: setting("CROSSTALK_SESSION_PROJECT"),
      allow: list("CROSSTALK_DM_ALLOW"),
      block: list("CROSSTALK_DM_BLOCK"),
      broadcastRoles: list("CROSSTALK_BROADCAST_ROLES"),
    },
    approvals: /^(1|true|yes|on)$/i.test(setting("CROSSTALK_APPROVALS") ?? "")
      ? { approver: setting("CROSSTALK_APPROVER") }
      : undefined,
    wake: setting("CROSSTALK_WAKE")?.toLowerCase() ?? "hooks",
    searchPath: env.PATH ?? "",
    claudeConfig: setting("CLAUDE_CONFIG_DIR"),
    shellPrefixed: setting("CLAUDE_CODE_SHELL_PREFIX") !== undefined,
    sandboxed: setting("SANDBOX_RUNTIME") !== undefined && setting("CLAUDECODE") !== undefined,
    configOf: {
      codex: setting("CODEX_HOME") ?? join(homedir(), ".codex"),
      opencode: join(setting("XDG_CONFIG_HOME") ?? join(homedir(), ".config"), "opencode"),
      copilot: setting("COPILOT_HOME") ?? join(homedir(), ".copilot"),
      gemini: join(setting("GEMINI_CLI_HOME") ?? homedir(), ".gemini"),
    },
    host: {
      pid: process.ppid,
      entrypoint: setting("CLAUDE_CODE_ENTRYPOINT"),
      conversation: setting("CLAUDE_CODE_SESSION_ID"),
    },
    shellOf: Number(setting("CLAUDE_PID")) || undefined,
    endpointKeys: [
      setting("CODEX_SESSION_ID") && `codex-${setting("CODEX_SESSION_ID")}`,
      setting("COPILOT_AGENT_SESSION_ID") && `copilot-${setting("COPILOT_AGENT_SESSION_ID")}`,
      setting("CROSSTALK_ENDPOINT"),
      // Gemini CLI does not say which of its sessions this is.
      setting("GEMINI_CLI") && "gemini-",
    ].filter((key) => key !== undefined),
  }
}

/** Kept out of `Settings`, so that it goes only where it is used. */
export function botToken(): string | undefined {
  return process.env.CROSSTALK_TOKEN?.trim() || undefined
}

/** The branch that a job of GitHub Actions or GitLab is for. For a pull request, that is the one that was pushed. */
export function ciBranch(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const pushed = /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? "")?.[1]
  return env.GITHUB_HEAD_REF || pushed || env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_BRANCH || undefined
}

/** With no PATH at all, the folders that Node itself would search. */
export function currentSearchPath(): string {
  return process.env.PATH ?? "/usr/bin:/bin"
}

/** Where git finds the user's own settings. */
export function userGitSettings(env: NodeJS.ProcessEnv = process.env): { files: string[]; variables: string } {
  const home = env.HOME || homedir()
  const usual = [join(home, ".gitconfig"), join(env.XDG_CONFIG_HOME || join(home, ".config"), "git", "config")]
  return {
    files: env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : usual,
    variables: JSON.stringify(Object.entries(env).filter(([name]) => name.startsWith("GIT_CONFIG"))),
  }
}

/** Inside a git hook or alias, these would point git at another repository or index, or reshape a diff. Nor does git need a token. */
export function gitEnvironment(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_DIFF_OPTS, CROSSTALK_TOKEN, ...rest } = env
  return { ...rest, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" }
}
