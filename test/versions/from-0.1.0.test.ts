import { cpSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, afterEach, beforeAll, expect, test } from "vitest"
import { Machine, stop, stopAll } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { sharedProject, write } from "../support/project.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"
import { buildRelease } from "./release.ts"

const COMMIT = "331ebd8"
const PATIENCE_MS = 600_000

let oldCommand: string[]
let port: { CROSSTALK_PORT: string }
let old: { paul: Machine; marie: Machine }
let ids: Record<"read" | "ask" | "taken" | "handoff" | "queued", string>
let worktree: string
const backup = join(scratchFolder("backup"), "relay.backup")
const secret = repository("secret")

/** A copy of that machine's folders, with this command installed. */
function copyOf(machine: Machine, command?: string[]): Machine {
  const copy = new Machine(command, machine.cwd)
  cpSync(machine.env.HOME, copy.env.HOME, { recursive: true })
  return copy
}

beforeAll(async () => {
  oldCommand = await buildRelease(COMMIT)
  port = { CROSSTALK_PORT: String(await freePort()) }
  const clone = sharedProject()
  const [paul, marie] = [new Machine(oldCommand, clone()), new Machine(oldCommand, clone())]
  old = { paul, marie }
  const relay = await paul.relay(port)
  await paul.join(relay.link, "Paul")
  await marie.join(await paul.invite(), "Marie")
  await paul.json("room", "create", "beta")
  await paul.json("room", "invite", "beta", "marie")
  await marie.json("room", "accept", "beta")
  await marie.json("mute", "room:beta")
  await marie.json("trust", "paul")
  expect((await marie.run(["hide"], { cwd: secret })).code).toBe(0)

  write(paul.cwd, { "app.js": "one\n2\nthree\n", "notes.txt": "a slice\n" })
  const read = (await paul.json("send", "marie", "already read", "--topic", "status")).id
  const taken = (await paul.json("handoff", "marie", "taken before the upgrade")).id
  await marie.json("read")
  worktree = (await marie.json("take", taken)).worktree
  const ask = (await paul.json("ask", "marie", "an open question", "--file", "notes.txt")).id
  const handoff = (await paul.json("handoff", "marie", "taken after the upgrade")).id
  await paul.json("send", "room:beta", "a post")
  await paul.json("admin", "backup", backup)
  await stop(relay.process, "SIGTERM")
  const queued = await paul.json("send", "marie", "still in the outbox", "--file", "notes.txt")
  expect(queued.status).toBe("queued")
  ids = { read, ask, taken, handoff, queued: queued.id }
}, PATIENCE_MS)

afterEach(stopAll)
afterAll(stopAll)

async function expectItWhole(paul: Machine, marie: Machine): Promise<void> {
  const receipts = await paul.json("sent")
  const receipt = (id: string) => receipts.find((each) => each.id === id)
  expect([ids.read, ids.ask, ids.queued].map((id) => receipt(id).recipients[0].status)).toEqual([
    "read",
    "stored",
    "stored",
  ])
  expect(receipt(ids.taken).state).toBe("accepted")
  expect(await marie.readTexts()).toEqual([
    "an open question",
    "taken after the upgrade",
    "a post",
    "still in the outbox",
  ])
  expect(await marie.json("read", "--search", "already")).toMatchObject([{ id: ids.read, topic: "status" }])
  for (const id of [ids.ask, ids.queued]) expect(atob((await marie.json("slice", id)).base64)).toBe("a slice\n")
  expect(await marie.json("room", "list")).toMatchObject([{ name: "beta", members: ["paul", "marie"] }])
  expect(await marie.json("attention")).toMatchObject({
    muted: [{ who: "#beta", until: null }],
    trusted: [{ who: "paul", act: true }],
    hiddenRepositories: 1,
  })

  await marie.json("answer", ids.ask, "an answer")
  expect((await marie.run(["send", "paul", "from a hidden repository"], { cwd: secret })).code).toBe(0)
  const [, answer, hidden] = await paul.json("read")
  expect(answer).toMatchObject({ text: "an answer", replyTo: ids.ask, origin: { repo: expect.any(String) } })
  expect([hidden.text, hidden.origin]).toEqual(["from a hidden repository", {}])
}

test(
  "its database and homes open whole, and a client that is told to upgrade loses nothing",
  async () => {
    await copyOf(old.paul).relay(port)
    const late = [copyOf(old.paul, oldCommand), copyOf(old.marie, oldCommand)]
    for (const machine of late) {
      const { code, stderr } = await machine.run(["read"])
      expect([code, stderr]).toEqual([1, expect.stringContaining("Upgrade crosstalk on this machine")])
    }
    const [paul, marie] = late.map((machine) => copyOf(machine))
    await expectItWhole(paul, marie)

    const built = (await marie.json("take", ids.handoff)).worktree
    expect(readFileSync(join(built, "app.js"), "utf8")).toBe("one\n2\nthree\n")
    write(worktree, { "app.js": "finished\n" })
    git(worktree, "commit", "--all", "-m", "Finish")
    await marie.json("answer", ids.taken, "--outcome", "done")
    const done = (await paul.json("read")).at(-1)
    expect(readFileSync(join((await paul.json("take", done.id)).worktree, "app.js"), "utf8")).toBe("finished\n")
  },
  PATIENCE_MS,
)

test(
  "its backup restores whole",
  async () => {
    await new Machine().relay(port, ["relay", "--restore", backup])
    await expectItWhole(copyOf(old.paul), copyOf(old.marie))
  },
  PATIENCE_MS,
)
