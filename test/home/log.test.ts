import { execFile } from "node:child_process"
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { logFailure } from "@crosstalk/client"
import { failure, Refused } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { CHECKOUT, Machine } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const linesOf = (home, name = "client.log") => readFileSync(join(home, name), "utf8").trimEnd().split("\n")
const entriesOf = (home) => linesOf(home).map((line) => line.split(" ").slice(3).join(" "))

test("the log is private, and holds codes but nothing of an error's text, once a minute", () => {
  const home = scratchFolder("home")
  const secret = "SECRET"
  for (const error of [
    failure("git_failed", secret, { quoted: secret, cause: new Error(secret) }),
    new Refused({ code: "unknown_refusal", name: secret, final: true }),
    new Refused({ code: "unreachable", relay: secret, cause: secret }),
    new Refused({ code: "unreachable", relay: secret, cause: `ECONNREFUSED, ${secret}` }),
    Object.assign(new Error(secret), { code: "ENOSPC", path: secret }),
    new SyntaxError(secret),
    Object.assign(new Error(secret), { code: secret, name: secret }),
    secret,
    undefined,
  ])
    logFailure(home, "step", error)
  const codes = ["git_failed", "unknown_refusal", "unreachable", "unreachable ECONNREFUSED", "ENOSPC", "SyntaxError"]
  expect(entriesOf(home)).toEqual([...codes, "failed"].map((code) => `step: ${code}`))
  expect(statSync(join(home, "client.log")).mode & 0o777).toBe(0o600)
})

test("a log that cannot be written harms nothing, and brings no home back", () => {
  const folder = scratchFolder("home")
  mkdirSync(join(folder, "client.log"))
  logFailure(folder, "step", new Error())
  logFailure(join(folder, "gone"), "step", new Error())
  expect(readdirSync(folder)).toEqual(["client.log"])
})

test("several processes write whole lines, and the log stays small", async () => {
  const home = scratchFolder("home")
  const script = `const { logFailure } = await import(process.argv[1])
    for (let n = 0; n < 4000; n++) logFailure(process.argv[2], "a step with the number " + n, new TypeError())`
  const source = join(CHECKOUT, "packages/client/src/store/client-log.ts")
  const args = ["--import", "tsx", "--input-type=module", "-e", script, source, home]
  await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args, { cwd: CHECKOUT, env: {} })))
  expect(readdirSync(home).filter((name) => name !== "client.log")).toEqual(["client.log.1"])
  for (const name of readdirSync(home)) {
    expect(statSync(join(home, name)).size).toBeLessThan(257 * 1024)
    expect(
      linesOf(home, name).filter((line) => !/^\S+Z \S+ \d+ a step with the number \d+: TypeError$/.test(line)),
    ).toEqual([])
  }
})

test("doctor names the log", async () => {
  const machine = new Machine()
  expect((await machine.run(["doctor"])).stdout).toContain(join(machine.home, "client.log"))
})

onEachDatabase(
  (newRelay) => {
    test("a session that cannot reconnect says so in the log", async () => {
      const relay = await newRelay()
      const { paul } = await relay.paired("paul")
      await paul.session()
      await relay.stop()
      await expect.poll(() => entriesOf(paul.home).join()).toContain("connect: unreachable")
    })
  },
  ["embedded"],
)
