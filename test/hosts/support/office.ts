import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Peer } from "@crosstalk/client"
import { afterAll, beforeAll, expect, onTestFinished } from "vitest"
import { BUILT, Machine, stopAll } from "../../support/machine.ts"
import { readyDatabase } from "../../support/relay.ts"
import { scratchFolder } from "../../support/scratch.ts"
import { type Claude, type ClaudeOptions, prepareClaude, startClaude } from "./claude.ts"
import { type Puppet, startPuppet } from "./puppet.ts"

export const NOTICE = /<crosstalk>\d+ messages? from /
export const READ = "mcp__plugin_crosstalk_crosstalk__crosstalk_read"
export const SEND = "mcp__plugin_crosstalk_crosstalk__crosstalk_send"
export const ASK = "mcp__plugin_crosstalk_crosstalk__crosstalk_ask"
export const ANSWER = "mcp__plugin_crosstalk_crosstalk__crosstalk_answer"
export const HANDOFF = "mcp__plugin_crosstalk_crosstalk__crosstalk_handoff"
export const PEERS = "mcp__plugin_crosstalk_crosstalk__crosstalk_peers"

type Peers = Peer[]

/** A machine with Claude Code on it. Its home and its project both have a space in their path. */
export class Desk extends Machine {
  handle = ""

  constructor(command = BUILT, project = scratchFolder("my project")) {
    super(command, project)
    const home = scratchFolder("my home")
    this.env = prepareClaude({ ...this.env, HOME: home, CROSSTALK_HOME: join(home, "crosstalk") }, this.cwd)
  }

  async joinWithPlugin(link: string, name: string): Promise<this> {
    const { handle, plugin } = await this.json<{ handle: string; plugin: boolean }>("join", link, "--name", name)
    expect(plugin).toBe(true)
    this.handle = handle
    return this
  }

  /** Adds to the user's settings, once the plugin is installed. */
  configures(settings: object): void {
    const file = join(this.env.CLAUDE_CONFIG_DIR ?? "", "settings.json")
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...settings }))
  }

  async openClaude(
    options: Omit<ClaudeOptions, "model"> = {},
  ): Promise<{ claude: Claude; model: Puppet & { aside: Puppet } }> {
    const model = await startPuppet()
    const claude = await startClaude(this, { ...options, model })
    onTestFinished(claude.close)
    return { claude, model }
  }

  /** Gives the message's id. */
  async tell(peer: Desk, text: string, intent = "fyi"): Promise<string> {
    return (await this.json<{ id: string }>("send", peer.handle, text, "--intent", intent)).id
  }

  async statusOf(id: string): Promise<string | undefined> {
    const [message] = await this.json<{ recipients: { status: string }[] }[]>("sent", id)
    return message?.recipients[0]?.status
  }

  /** Waits until `crosstalk peers` lists exactly one session of theirs, in this state. */
  async sees(peer: Desk, state: "idle" | "busy" | "waiting"): Promise<void> {
    const states = async () =>
      (await this.json<Peers>("peers")).find(({ handle }) => handle === peer.handle)?.sessions.map((each) => each.state)
    await expect.poll(states).toEqual([state])
  }
}

/** One relay for the whole file, with Paul as its admin. Each test invites a colleague of its own. */
export function openOffice(): { paul: Desk; invited(name: string, project?: string, by?: Desk): Promise<Desk> } {
  const paul = new Desk()
  beforeAll(async () => {
    const relay = await paul.relay({ ...readyDatabase(), CROSSTALK_SENDS_PER_MINUTE: "0" })
    await paul.joinWithPlugin(relay.link, "Paul")
  })
  afterAll(stopAll)
  return {
    paul,
    invited: async (name, project, by = paul) => new Desk(BUILT, project).joinWithPlugin(await by.invite(), name),
  }
}

/** Expects a notice and answers it with a read, which no dialog may stall. Gives what the read returned. */
export async function readsOnNotice(model: Puppet, patienceMs?: number): Promise<string> {
  expect(await model.hears(patienceMs)).toMatch(NOTICE)
  model.calls(READ)
  return model.hears()
}
