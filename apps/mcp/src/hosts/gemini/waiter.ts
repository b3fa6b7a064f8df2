/**
 * Gemini CLI starts a turn when a background command ends, so a waiter must be started in its shell. Only a hook after a
 * tool can do that, and the waiter's result replaces the tool's. So the tool is one that can be called again.
 */
import { join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { homePath } from "@crosstalk/client/home"
import { shellWord } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"
import type { Edit } from "../../plugin/host-files.ts"
import type { Outcome, ToolUse } from "../bridged/events.ts"
import { OUR_PREFIX, REPEATABLE, SHELL } from "./hooks.ts"

const OUR_REPEATABLE = ["crosstalk_read", "crosstalk_peers"]

export function wakeSettings({ configOf }: Settings): Edit[] {
  const file = join(configOf.gemini, "settings.json")
  return [
    { file, path: ["experimental", "modelSteering"], value: true },
    { file, path: ["tools", "shell", "backgroundCompletionBehavior"], value: "inject" },
  ]
}

export function waiterScript(home: string): string {
  return join(homePath(home, "geminiPlugin"), "crosstalk-wait")
}

/** Three calls in a row: a reader, the waiter, and the reader again. */
export class WaiterStart {
  readonly #command: string
  #reader: ToolUse | undefined
  /** A rule or a mode may refuse the waiter, which costs the model a result. So a start that fails is the last. */
  #stage: "ready" | "reader" | "held" | "waiter" | "spent" = "ready"

  constructor(home: string, hostPid: number) {
    this.#command = `${shellWord(waiterScript(home))} ${hostPid}`
  }

  /** The last start worked. */
  connected(): void {
    if (this.#stage === "spent") this.#stage = "ready"
  }

  isWaiter(tool: ToolUse): boolean {
    return this.#stage === "waiter" && tool.kind === "shell" && tool.command === this.#command
  }

  offer(tool: ToolUse): void {
    if (this.#stage !== "ready" || !(tool.kind === "ours" ? OUR_REPEATABLE : REPEATABLE).includes(tool.name)) return
    this.#reader = tool
    this.#stage = "reader"
  }

  /** A read consumes mail, so the first of its two calls must do nothing. */
  holdsBack(name: string): boolean {
    if (this.#stage !== "reader" || name !== this.#reader?.name) return false
    this.#stage = "held"
    return true
  }

  callAfter(tool: ToolUse): Outcome["nextCall"] {
    const reader = this.#reader
    if (reader && this.isWaiter(tool)) {
      this.#stage = "spent"
      return { name: (reader.kind === "ours" ? OUR_PREFIX : "") + reader.name, args: reader.input }
    }
    if (!this.#isAtReader || !isDeepStrictEqual(tool, reader)) return undefined
    this.#stage = "waiter"
    const description = "Waits for crosstalk mail, to wake this session."
    return { name: SHELL, args: { command: this.#command, description, is_background: true } }
  }

  /** The reader may never have run. */
  turnEnded(): void {
    if (this.#isAtReader) this.#stage = "ready"
  }

  get #isAtReader(): boolean {
    return this.#stage === "reader" || this.#stage === "held"
  }
}
