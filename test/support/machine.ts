import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process"
import { once } from "node:events"
import { dirname, join } from "node:path"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { Host } from "./mcp.ts"
import { scratchFolder } from "./scratch.ts"
import { until } from "./until.ts"

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url))
export const BUILT = [process.execPath, join(CHECKOUT, "dist", "crosstalk.js")]

type Env = Record<string, string>

export interface RunOptions {
  env?: Env
  cwd?: string
  input?: string | Buffer
}

export interface Ran {
  code: number | null
  stdout: string
  stderr: string
}

export interface RelayProcess {
  process: ChildProcessWithoutNullStreams
  url: string
  link: string
  output(): string
}

export type Session = Host & { process: ChildProcessWithoutNullStreams }

const running = new Set<ChildProcessWithoutNullStreams>()

export async function stop(child: ChildProcessWithoutNullStreams, signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
  if (!running.has(child)) return
  child.kill(signal)
  await once(child, "exit")
}

export async function stopAll(): Promise<void> {
  await Promise.all([...running].map((child) => stop(child)))
}

/** Someone's computer: the real command, with a scratch home and nothing of our own environment. */
export class Machine {
  env: Env
  cwd: string
  readonly #command: string[]

  constructor(command = BUILT, cwd = scratchFolder("work")) {
    const home = scratchFolder("home")
    this.#command = command
    this.cwd = cwd
    this.env = {
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      HOME: home,
      TMPDIR: scratchFolder("tmp"),
      // One for all machines, or on Node 22 and later each would compile the command anew.
      NODE_COMPILE_CACHE: join(CHECKOUT, "node_modules", ".cache", "compiled"),
      CROSSTALK_HOME: join(home, "crosstalk"),
      CROSSTALK_DATA_DIR: join(home, "relay"),
    }
  }

  get home(): string {
    return this.env.CROSSTALK_HOME as string
  }

  spawn(args: string[], { env, cwd = this.cwd }: RunOptions = {}): ChildProcessWithoutNullStreams {
    const [program = "", ...words] = this.#command
    const child = spawn(program, [...words, ...args], { env: { ...this.env, ...env }, cwd })
    running.add(child)
    child.on("exit", () => running.delete(child))
    child.stdin.on("error", () => {})
    return child
  }

  async run(args: string[], options: RunOptions = {}): Promise<Ran> {
    const child = this.spawn(args, options)
    child.stdin.end(options.input)
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")])
    return { code, stdout, stderr }
  }

  /** Runs a command with `--json --yes`, and throws a refusal. */
  async json<Value = Record<string, string>>(...args: string[]): Promise<Value> {
    const { code, stdout, stderr } = await this.run([...args, "--json", "--yes"])
    if (code !== 0) throw new Error(`crosstalk ${args[0]} failed: ${stderr}`)
    return JSON.parse(stdout)
  }

  async readTexts(): Promise<string[]> {
    return (await this.json<{ text: string }[]>("read")).map((message) => message.text)
  }

  async join(link: string, name: string): Promise<this> {
    await this.json("join", link, "--name", name, "--no-install")
    return this
  }

  async invite(): Promise<string> {
    return (await this.json<{ link: string }>("invite")).link
  }

  async relay(env: Env = {}, args = ["relay"]): Promise<RelayProcess> {
    const child = this.spawn(args, { env: { CROSSTALK_PORT: "0", ...env } })
    let output = ""
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk
      })
    }
    await until(() => output.includes("running at") || !running.has(child), 90_000)
    const url = /running at (\S+)/.exec(output)?.[1]
    if (!url) throw new Error(`The relay did not start: ${output}`)
    return { process: child, url, link: /join "(.+)"/.exec(output)?.[1] ?? "", output: () => output }
  }

  async session(options: RunOptions = {}): Promise<Session> {
    const child = this.spawn(["mcp"], options)
    child.stderr.on("data", (chunk) => process.stderr.write(chunk))
    return Object.assign(await new Host().connect(child.stdout, child.stdin), { process: child })
  }
}

/** A relay process, with Paul as its admin and Marie paired with him. */
export async function pairedMachines(
  relayEnv: Env = {},
  command = BUILT,
): Promise<{ relay: RelayProcess; paul: Machine; marie: Machine }> {
  const paul = new Machine(command)
  const relay = await paul.relay(relayEnv)
  await paul.join(relay.link, "Paul")
  const marie = await new Machine(command).join(await paul.invite(), "Marie")
  return { relay, paul, marie }
}
