import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { shellWord } from "@crosstalk/client/platform"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { BUILT, Machine, pairedMachines, type RelayProcess, stop, stopAll } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { standIn } from "../support/programs.ts"
import { readyDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const linux = process.platform === "linux"
let paul: Machine
let relay: RelayProcess

beforeAll(async () => {
  ;({ paul, relay } = await pairedMachines({ ...readyDatabase(), CROSSTALK_SENDS_PER_MINUTE: "0" }))
})
afterAll(stopAll)

async function colleague(name: string): Promise<Machine> {
  return new Machine().join(await paul.invite(), name)
}

/** Turns notifications on, with a notifier that writes them down. */
async function notified(machine: Machine): Promise<{ bin: string; raised(): string[] }> {
  const bin = scratchFolder("bin")
  const log = join(bin, "log")
  standIn(bin, "notify-send", `echo "$3" >> "${log}"`)
  machine.env.PATH = bin
  await machine.json("notify", "on")
  return { bin, raised: () => readFileSync(log, "utf8").trim().split("\n").slice(1) }
}

test.runIf(linux)("a notification names the sender of what needs you, once a machine, and respects focus", async () => {
  const ana = await colleague("Ana")
  const { raised } = await notified(ana)
  const person = new Person(ana.home)
  const env = { PATH: ana.env.PATH }
  const first = await person.session({ env })
  await paul.json("send", "ana", "lunch is here")
  await paul.json("send", "ana", "the build is red", "--intent", "blocking")
  await expect.poll(raised).toEqual(["Blocking mail from paul."])

  await first.close()
  const second = await person.session({ env })
  await expect.poll(() => second.notices.join()).toContain("blocking")
  await ana.json("focus")
  await paul.json("ask", "ana", "which port?", "--timeout", "0")
  await paul.json("send", "ana", "it is still red", "--intent", "blocking")
  await expect.poll(raised).toEqual(["Blocking mail from paul.", "Blocking mail from paul."])
  await ana.json("focus", "off")
  await expect.poll(() => raised().slice(2)).toEqual(["A question from paul."])
  expect(await ana.json("notify", "off")).toEqual({ notify: false })
})

test.runIf(linux)("a dialog that stays open raises one notification", async () => {
  const ben = await colleague("Ben")
  const { bin, raised } = await notified(ben)
  const probes = join(bin, "probes")
  writeFileSync(probes, "")
  standIn(bin, "claude", `printf x >> "${probes}"; echo '[{"pid":${process.ppid},"status":"waiting"}]'`)
  const env = { PATH: bin, CLAUDE_CODE_ENTRYPOINT: "cli" }
  const session = await new Person(ben.home).session({ env, timing: { probeMs: 20 } })
  await paul.json("send", "ben", "change the port")
  await expect.poll(() => session.notices.length).toBe(1)

  await session.hook("UserPromptSubmit", { prompt: session.notices.join() })
  await session.hook("PermissionRequest")
  await expect.poll(() => raised().length > 0 && readFileSync(probes, "utf8").length > 8).toBe(true)
  expect(raised()).toEqual(["A session waits for your yes, after mail from paul."])
})

test.runIf(linux)("notifications stay off where nothing can raise them", async () => {
  const { code, stderr } = await paul.run(["notify", "on"], { env: { PATH: scratchFolder("bin") } })
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("libnotify") })
  expect(await paul.json("status")).toMatchObject({ notify: false })
})

test.runIf(linux)("long work shows progress on a terminal, and none in a pipe", async () => {
  const terminal = new Machine(["script", "-qec", [...BUILT, "pair"].map(shellWord).join(" "), "/dev/null"])
  const [piped, onTerminal] = [paul.spawn(["pair"]), terminal.spawn([], { env: paul.env })]
  const shown = { piped: "", onTerminal: "" }
  piped.stderr.on("data", (chunk) => {
    shown.piped += chunk
  })
  onTerminal.stdout.on("data", (chunk) => {
    shown.onTerminal += chunk
  })

  await expect.poll(() => shown.onTerminal).toMatch(/Waiting for the code to be typed.* \([1-9]\d* s\)/)
  await expect.poll(() => shown.piped).toMatch(/allows one attempt.\n$/)
  await Promise.all([stop(piped), stop(onTerminal)])
})

test("a large slice reports how far it has got", async () => {
  await colleague("Dan")
  const sender = new Person(paul.home)
  const parts: number[] = []
  sender.parts.connection.onTransfer = (_, part) => parts.push(part)
  await sender.send("dan", "the log", { slices: [{ kind: "text", content: "all is well\n".repeat(100_000) }] })

  expect(parts.length).toBeGreaterThan(1)
  expect(parts).toEqual(parts.map((_, index) => (index + 1) / parts.length))
})

test("every command has help with an example of itself", async () => {
  const lacking: string[] = []
  let seen = 0
  const visit = async (path: string[]): Promise<void> => {
    const { stdout } = await paul.run([...path, "--help"])
    seen += 1
    if (path.length > 0 && !stdout.includes(`Example:\n  crosstalk ${path.join(" ")}`)) lacking.push(path.join(" "))
    const lists = stdout.split("\n\n").filter((section) => !/^(Arguments|Example):/.test(section))
    const names = lists.flatMap((list) => [...list.matchAll(/^ {2}(?!help )([a-z]+) /gm)].map(([, name = ""]) => name))
    for (const name of names) await visit([...path, name])
  }
  await visit([])

  expect(seen).toBeGreaterThan(40)
  expect(lacking).toEqual([])
})

test("the status line counts unread mail, needs no relay while a session lives, and never fails", async () => {
  const line = async (machine: Machine): Promise<string> => {
    const { code, stdout } = await machine.run(["status", "--line"])
    expect(code).toBe(0)
    return stdout
  }
  expect(await line(new Machine())).toBe("crosstalk: not joined\n")
  const eve = await colleague("Eve")
  await paul.json("send", "eve", "lunch is here")
  await eve.json("focus")
  await expect.poll(() => line(eve)).toBe("crosstalk: 1 unread · focus\n")

  const session = await eve.session()
  await session.use("read")
  await expect.poll(() => readFileSync(join(eve.home, "status-line"), "utf8")).toContain("0 unread")
  relay.process.kill("SIGSTOP")
  onTestFinished(() => void relay.process.kill("SIGCONT"))
  expect(await line(eve)).toBe("crosstalk: 0 unread · focus\n")
  await stop(session.process)
  expect(await line(eve)).toBe("crosstalk: relay away · focus\n")
})
