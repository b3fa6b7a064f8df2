import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { tryWrite } from "@crosstalk/client"
import { slug } from "@crosstalk/protocol"
import { runFolder } from "@crosstalk/session/turn"

/**
 * The host ends a `PermissionRequest` hook after a local no, but leaves it running after a local yes.
 * So the MCP process notes in a file when an agent's prompts were last settled, and the hook looks there.
 * An agent is the host's id for a subagent, or "" for the main one.
 */
export class Prompts {
  readonly #home: string
  readonly #folder: string
  readonly #asking = new Set<string>()

  constructor(home: string, hostPid: number) {
    this.#home = home
    this.#folder = runFolder(home, hostPid)
  }

  opened(agent: string): void {
    this.#asking.add(agent)
  }

  settled(agent: string): void {
    if (!this.#asking.delete(agent)) return
    tryWrite(this.#home, "note a settled prompt", () => {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      writeFileSync(this.#fileOf(agent), String(Date.now()))
    })
  }

  allSettled(): void {
    for (const agent of this.#asking) this.settled(agent)
  }

  settledSince(agent: string, time: number): boolean {
    try {
      return Number(readFileSync(this.#fileOf(agent), "utf8")) > time
    } catch {
      // No file: that agent has had no prompt.
      return false
    }
  }

  #fileOf(agent: string): string {
    return join(this.#folder, `settled-${slug(agent)}`)
  }
}
