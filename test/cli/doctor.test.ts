import { execFileSync } from "node:child_process"
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:https"
import { join } from "node:path"
import { PROTOCOL_VERSION } from "@crosstalk/protocol"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { Machine, pairedMachines, stopAll } from "../support/machine.ts"
import { freePort, listenOnLoopback } from "../support/ports.ts"
import { standIn } from "../support/programs.ts"
import { readyDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"
import { Wire } from "../support/wire.ts"

interface Report {
  ok: boolean
  checks: { part: string; status: string; detail: string }[]
  fix?: string
  folders: Record<string, string>
}

const INSTALLED = { id: "crosstalk@crosstalk", enabled: true }
let original: Machine
let relayUrl: string
let version: string

beforeAll(async () => {
  const { marie, relay } = await pairedMachines(readyDatabase())
  original = marie
  relayUrl = relay.url
  version = (await marie.run(["--version"])).stdout.trim()
})
afterAll(stopAll)

/** A copy of Marie's machine, to be broken. The real Claude Code is in test/hosts. */
class Patient extends Machine {
  readonly #bin = scratchFolder("bin")

  constructor() {
    super()
    cpSync(original.home, this.home, { recursive: true })
    this.env.PATH = this.#bin
  }

  hasPlugins(...plugins: object[]): void {
    standIn(this.#bin, "claude", `echo '${JSON.stringify(plugins)}'`)
  }

  async install(): Promise<string> {
    this.hasPlugins({ ...INSTALLED, version })
    return (await this.json("install", "claude")).folder
  }

  dials(relay: string): void {
    const file = join(this.home, "identity.json")
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), relay }))
  }

  preloads(script: string): void {
    writeFileSync(join(this.#bin, "preload.cjs"), script)
    this.env.NODE_OPTIONS = `--require "${join(this.#bin, "preload.cjs")}"`
  }

  async examine(timeout = "15"): Promise<Report> {
    const { code, stdout } = await this.run(["doctor", "--json", "--timeout", timeout])
    const report: Report = JSON.parse(stdout)
    expect(code).toBe(report.ok ? 0 : 1)
    return report
  }
}

async function selfSignedServer(): Promise<string> {
  const args = "req -x509 -newkey ed25519 -nodes -subj /CN=relay -keyout - -out -".split(" ")
  const pem = execFileSync("openssl", args, { stdio: "pipe" })
  const server = createServer({ key: pem, cert: pem })
  onTestFinished(() => void server.close())
  return `https://127.0.0.1:${await listenOnLoopback(server)}`
}

async function newerRelay(): Promise<string> {
  const wire = await new Wire().start()
  onTestFinished(() => wire.close())
  wire.target = relayUrl
  wire.toClient = (frame) => [{ ...frame, protocol: PROTOCOL_VERSION + 1 }]
  return wire.url
}

const nowhere = async (): Promise<string> => `http://127.0.0.1:${await freePort()}`

const FAULTS: [part: string, fault: string, fix: string, cause: (patient: Patient) => unknown][] = [
  [
    "node",
    "too old",
    "Install Node",
    (p) => p.preloads('Object.defineProperty(process.versions, "node", { value: "20.9.0" })'),
  ],
  ["keys", "missing", "crosstalk join", (p) => rmSync(p.home, { recursive: true })],
  ["keys", "damaged", "Restore it", (p) => writeFileSync(join(p.home, "keys.json"), "{")],
  ["permissions", "loose", "chmod 600", (p) => chmodSync(join(p.home, "keys.json"), 0o644)],
  [
    "proxy",
    "dead",
    "NO_PROXY=relay.test",
    async (p) => {
      p.dials("https://relay.test")
      p.env.HTTPS_PROXY = (await nowhere()).replace("//", "//me:hunter2@")
    },
  ],
  ["tls", "self-signed", "NODE_EXTRA_CA_CERTS", async (p) => p.dials(await selfSignedServer())],
  ["relay", "down", "Check that it is running", async (p) => p.dials(await nowhere())],
  ["relay", "newer", "Upgrade crosstalk", async (p) => p.dials(await newerRelay())],
  [
    "clock",
    "an hour fast",
    "automatic time",
    (p) => p.preloads("const { now } = Date; Date.now = () => now() + 3600000"),
  ],
  ["plugin", "missing", "crosstalk install claude", (p) => p.hasPlugins()],
  ["plugin", "disabled", "claude plugin enable", (p) => p.hasPlugins({ ...INSTALLED, version, enabled: false })],
  ["plugin", "old", "crosstalk install claude", (p) => p.hasPlugins({ ...INSTALLED, version: "0.0.1+abc" })],
  ["hooks", "deleted", "crosstalk install claude", async (p) => rmSync(join(await p.install(), "hook.mjs"))],
  [
    "hooks",
    "switched off",
    "disableAllHooks",
    async (p) => {
      await p.install()
      mkdirSync(join(p.cwd, ".claude"))
      writeFileSync(join(p.cwd, ".claude", "settings.json"), '{"disableAllHooks":true}')
    },
  ],
]

test.each(FAULTS)("the doctor stops at %s when it is %s, and names the fix", async (part, _fault, fix, cause) => {
  const patient = new Patient()
  await cause(patient)
  const report = await patient.examine()

  expect(report.checks.filter(({ status }) => status === "failed")).toEqual([report.checks.at(-1)])
  expect(report.checks.at(-1)?.part).toBe(part)
  expect(report.fix).toContain(fix)
  expect(report.folders.home).toBe(patient.home)
  expect(JSON.stringify(report)).not.toContain("hunter2")
})

test("the wake path is unproved with no session, fails with a deaf one, and is proved by one that reads", async () => {
  const patient = new Patient()
  await patient.install()
  const unproved = await patient.examine()
  expect(unproved.checks.map(({ status }) => status)).toEqual([...Array(11).fill("ok"), "unproved"])

  await (await patient.session({ env: { CROSSTALK_SESSION_NAME: "deaf" } })).use("peers")
  expect(await patient.examine("0.5")).toMatchObject({ ok: false, fix: expect.stringContaining("Restart") })
  expect(await patient.json("status")).toMatchObject({ unread: 0 })

  const session = await patient.session({ env: { CROSSTALK_SESSION_NAME: "api", CROSSTALK_WAKE: "channel" } })
  await session.use("peers")
  session.onNotice = () => void session.use("read")
  await patient.json("focus")
  expect((await patient.examine()).checks.at(-1)).toEqual({
    part: "wake",
    status: "ok",
    detail: "me/api was woken by the channel",
  })
})
