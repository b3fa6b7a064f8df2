/**
 * A host's own configuration names our files by way of `current`, a symlink to the newest build. So an upgrade changes
 * nothing there, and Codex need not be asked to trust its hooks again.
 */
import { randomUUID } from "node:crypto"
import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { type Finding, failed, ok, unproved } from "@crosstalk/client/doctor"
import { homePath } from "@crosstalk/client/home"
import { findProgram, POSIX_SHELL, shellWord } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"
import { failure, HOUR_MS, MINUTE_MS } from "@crosstalk/protocol"
import type { Command } from "@crosstalk/session"
import { type Build, installBuild, type Plugin } from "../../plugin/builds.ts"
import { type Edit, HostFiles, isApplied } from "../../plugin/host-files.ts"
import { launch } from "../../plugin/launch.ts"
import { catalogue } from "../../tools/catalogue.ts"
import type { Installer } from "../common/installer.ts"
import { HOST_NAMES } from "../common/names.ts"

type Id = NonNullable<Settings["plugin"]>

/** Longer than the longest ask, and than a dialog is left open, so that the host never gives up first. */
export const CALL_TIMEOUT_MS = HOUR_MS + MINUTE_MS
/** A host runs the tool if its hook times out. Dialogs queue, so one may wait for many. */
export const HOOK_TIMEOUT_MS = 7 * 24 * HOUR_MS

export function ourTools(readOnly: boolean): string[] {
  return Object.entries(catalogue).flatMap(([name, tool]) => (tool.readOnly === readOnly ? name : []))
}

export function asJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** How a host is to reach our files. */
export class Entries {
  readonly home: string
  readonly root: string
  readonly current: string
  readonly #id: Id
  readonly #node: string

  constructor(id: Id, { home, node, folder }: Build) {
    this.home = home
    this.root = dirname(folder)
    this.current = join(this.root, "current")
    this.#id = id
    this.#node = node
  }

  get server(): Command {
    return this.#script("bridged-server", this.#id, this.home)
  }

  get skill(): string {
    return readFileSync(join(this.current, "skill", "crosstalk", "SKILL.md"), "utf8")
  }

  /** With no Node at all no server has started, so there is nothing to guard and the tool must run. */
  hook(name: string): string {
    return `CROSSTALK_STATUS_WITHOUT_NODE=0 ${this.shellLine("bridged-hook", this.#id, name, this.home)}`
  }

  /** With `exec`, so that the host is the script's parent. */
  shellLine(script: string, ...args: string[]): string {
    const { command, args: words } = this.#script(script, ...args)
    return ["exec", ...[command, ...words].map(shellWord)].join(" ")
  }

  #script(name: string, ...args: string[]): Command {
    return launch(this.current, this.#node, join(this.current, `${name}.mjs`), ...args)
  }
}

export interface HostSetup {
  id: Id
  files(entries: Entries, config: string): Record<string, string>
  edits?(entries: Entries, config: string): Edit[]
  /** Experimental settings of the host's, without which it cannot be woken. */
  waking?: { question: string; edits(settings: Settings): Edit[] }
  /** What the host must be told once the files are in place, and before they go. */
  register?(program: string, entries: Entries, settings: Settings): Promise<void>
  unregister?(program: string | undefined, settings: Settings): Promise<void>
  note?: string
  /** A cause of the host's own for which the plugin would not work. */
  check?(settings: Settings): Finding | undefined
}

export function bridgedInstaller(setup: HostSetup): Installer {
  const { id, waking } = setup
  const name = HOST_NAMES[id]
  const plugin: Plugin = { root: (home) => homePath(home, `${id}Plugin`), files: () => ({}), activate: makeCurrent }
  const programOf = (settings: Settings): string | undefined => findProgram(id, settings.searchPath)
  const filesOf = (settings: Settings): HostFiles => new HostFiles(plugin.root(settings.home), settings.configOf[id])
  const canWake = (settings: Settings): boolean => waking?.edits(settings).every(isApplied) ?? true
  const neverWoken = `${name} gets mail between its steps, and cannot be woken. To change that, run \`crosstalk install ${id}\` in a terminal.`

  function check(settings: Settings): Finding {
    if (!filesOf(settings).isInstalled) return unproved(`${name} has no plugin; \`crosstalk install ${id}\` adds it`)
    const missing = filesOf(settings).missing()
    const own = setup.check?.(settings)
    if (own) return own
    if (missing && canWake(settings))
      return failed(
        `${missing} has lost its part of the plugin.`,
        `Run \`crosstalk install ${id}\`, then restart ${name}.`,
      )
    return canWake(settings) ? ok("the plugin is in place") : unproved(neverWoken)
  }

  async function uninstall(settings: Settings): Promise<void> {
    const files = filesOf(settings)
    await setup.unregister?.(programOf(settings), settings)
    files.erase()
    if (!files.hasOthers) rmSync(plugin.root(settings.home), { recursive: true, force: true })
  }

  return {
    ...{ id, plugin },
    isFound: (settings) => !!POSIX_SHELL && !!programOf(settings),
    isInstalled: (settings) => filesOf(settings).isInstalled,
    check,
    uninstall,

    async install(settings, bundle, agrees) {
      const program = programOf(settings)
      if (!POSIX_SHELL)
        throw failure(
          "program_failed",
          `The plugin for ${name} needs macOS or Linux. Give it \`crosstalk mcp\` as an MCP server instead.`,
        )
      if (!program)
        throw failure("program_failed", `There is no \`${id}\` on your PATH. Install ${name}, then run this again.`)
      const wakes = canWake(settings) || (await agrees(waking?.question ?? ""))
      const build = installBuild(plugin, settings, bundle)
      const entries = new Entries(id, build)
      const config = settings.configOf[id]
      const edits = [...(setup.edits?.(entries, config) ?? []), ...((wakes && waking?.edits(settings)) || [])]
      const isFirst = !filesOf(settings).isInstalled
      try {
        filesOf(settings).write(setup.files(entries, config), edits)
        await setup.register?.(program, entries, settings)
      } catch (error) {
        // The first failure is the one to report.
        if (isFirst) await uninstall(settings).catch(() => {})
        throw error
      }
      return { folder: build.folder, note: wakes ? setup.note : neverWoken }
    },
  }
}

function makeCurrent({ id, folder }: Build): void {
  const draft = join(dirname(folder), `${randomUUID()}.tmp`)
  symlinkSync(id, draft)
  renameSync(draft, join(dirname(folder), "current"))
}
