/** One person with one host, and a session in each of their repositories. It needs no test runner. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { refuseNetwork } from "../../support/isolation.ts"
import { BUILT, Machine } from "../../support/machine.ts"
import { scratchFolder } from "../../support/scratch.ts"
import { until } from "../../support/until.ts"
import type { Driver } from "./drivers/driver.ts"
import { DRIVERS } from "./drivers/index.ts"
import { type Model, type Reply, type Script, startModel, type Turn } from "./model.ts"
import { binOf, type HostId } from "./release.ts"
import type { Terminal } from "./terminal.ts"

/** Hosts are slow to start on a busy machine. */
export const PATIENCE_MS = 60_000
const ENTER_PATIENCE_MS = 1000

/** A session whose model waits for the test to answer each request. */
export class Seat {
  readonly folder: string
  readonly turns: Turn[] = []
  /** When the latest request came, by `performance.now()`. */
  askedAt = 0
  readonly #driver: Driver
  readonly #replies: ((reply: Reply) => void)[] = []
  #terminal: Terminal | undefined
  #heard = -1

  constructor(driver: Driver, folder: string) {
    this.#driver = driver
    this.folder = folder
  }

  get terminal(): Terminal {
    if (!this.#terminal) throw new Error("The host is not open.")
    return this.#terminal
  }

  async open(machine: Machine, modelUrl: string, args: string[]): Promise<void> {
    this.#terminal = await this.#driver.open(machine, this.folder, modelUrl, args)
  }

  readonly take: Script = (turn) => {
    this.askedAt = performance.now()
    this.turns.push(turn)
    return new Promise((resolve) => this.#replies.push(resolve))
  }

  get wasAsked(): boolean {
    return this.turns.length > this.#heard + 1
  }

  /** Waits for the host's next request, and gives what is new in it. */
  async hears(): Promise<string> {
    if (!(await until(() => this.wasAsked, PATIENCE_MS)))
      throw new Error(`The model was not asked:\n${this.#terminal?.screen().trimEnd()}`)
    this.#heard += 1
    return this.turns[this.#heard]?.text ?? ""
  }

  /** Types `text` after any draft, submits it, and gives what the model hears. */
  async prompts(text: string): Promise<string> {
    await this.submits(text, () => this.wasAsked)
    return this.hears()
  }

  async submits(text: string, isTaken: () => boolean): Promise<void> {
    this.terminal.type(text)
    await this.terminal.sees(text)
    // An Enter that comes soon after the text is taken as part of it.
    const submitted = (): Promise<boolean> => {
      this.terminal.press("Enter")
      return until(isTaken, ENTER_PATIENCE_MS)
    }
    await until(submitted, PATIENCE_MS)
  }

  says(text: string): void {
    this.replies({ text })
  }

  replies(reply: Reply): void {
    this.#replies[this.#heard]?.(reply)
  }

  calls(name: string, input: Record<string, unknown> = {}): void {
    this.replies({ tool: this.#driver.ourTool(`crosstalk_${name}`), input })
  }

  runs(command: string): void {
    this.replies(this.#driver.shell(command))
  }

  /** Gemini CLI starts its waiter with a read, and cannot be woken until then. */
  async becomesWakeable(): Promise<void> {
    if (this.#driver.id !== "gemini") return
    await this.prompts("who is online")
    this.calls("peers")
    await this.hears()
    this.says("Paul is.")
  }

  close(): Promise<void> | undefined {
    return this.#terminal?.close()
  }
}

/** Its home has a space in its path. */
export class Workplace extends Machine {
  readonly driver: Driver
  readonly seats: Seat[]
  /** The user's own settings files, as they wrote them. */
  settings: Record<string, string> = {}
  /** Gets the requests of a stand-in. */
  readonly standIn: Seat
  #models: Model[] = []
  #isOpen = false

  constructor(host: HostId, folders: string[]) {
    super(BUILT, folders[0])
    refuseNetwork()
    const home = scratchFolder("my home")
    const PATH = `${binOf(host)}:${this.env.PATH}`
    this.env = { ...this.env, PATH, TERM: "xterm-256color", HOME: home, CROSSTALK_HOME: join(home, "crosstalk") }
    this.driver = DRIVERS[host]
    this.seats = folders.map((folder) => new Seat(this.driver, folder))
    this.standIn = new Seat(this.driver, "")
  }

  /** Joins with a yes to every question, and gives the hosts that got the plugin. */
  async joinWithPlugin(link: string, name: string): Promise<string[]> {
    this.#models = await Promise.all(this.seats.map((seat) => startModel((turn) => this.#scriptFor(turn, seat)(turn))))
    const folders = this.seats.map(({ folder }) => folder)
    const files = this.driver.prepare(this, this.#models[0]?.url ?? "", folders)
    this.settings = Object.fromEntries(files.map((file) => [file, readFileSync(file, "utf8")]))
    const { hosts } = await this.json<{ hosts: { host: string }[] }>("join", link, "--name", name)
    await this.json("attention", "--notices", "off", "--exchanges", "off")
    return hosts.map(({ host }) => host)
  }

  async open(seats = this.seats, args: string[] = []): Promise<void> {
    for (const seat of seats) {
      await seat.open(this, this.#models[this.seats.indexOf(seat)]?.url ?? "", args)
      this.#isOpen = true
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.seats.map((seat) => seat.close()))
    if (this.#isOpen) this.driver.stop?.(this)
    this.#isOpen = false
    await Promise.all(this.#models.splice(0).map((model) => model.close()))
  }

  /** Most hosts have one address for all their sessions' models. Those tell the model its folder. */
  #scriptFor({ request }: Turn, addressed: Seat): Script {
    if (request.tools?.some(({ name }) => /crosstalk.+question$/.test(name))) return this.standIn.take
    const all = JSON.stringify(request)
    return (this.seats.find(({ folder }) => all.includes(folder)) ?? addressed).take
  }
}
