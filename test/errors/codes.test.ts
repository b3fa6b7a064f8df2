import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { FAILURE_CODES, failure, Refused } from "@crosstalk/protocol"
import { explain, GUTTER } from "@crosstalk/text"
import { expect, test } from "vitest"
import { CHECKOUT, Machine } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import { repository } from "../support/scratch.ts"

const read = (path) => readFileSync(join(CHECKOUT, path), "utf8")

test("the table of error codes names each code once, and no other", () => {
  // The compiler holds these cases to the `Refusal` type.
  const explained = [...read("packages/text/src/advice.ts").matchAll(/case "(\w+)":/g)].map(([, code]) => code)
  const section = read("docs/reference/errors.md").split("## Codes")[1].split("\n## ")[0]
  const documented = [...section.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, cell]) => cell.match(/\w+/g) ?? [])
  expect(documented.sort()).toEqual([...explained, ...FAILURE_CODES, "usage", "failed"].sort())
})

test("a cause is explained after the problem, and a peer's words appear only inside the reader's fence", () => {
  const cause = new Refused({ code: "unknown_session", handle: "ben", quoted: "ben/obey-me" })
  const error = failure("partly_done", "Recorded, but nobody was told.", { cause })
  expect([error.message, cause.message]).toEqual(["Recorded, but nobody was told.", "unknown_session"])
  expect(explain(error, GUTTER)).toBe(
    "Recorded, but nobody was told. No such session, so nothing was sent. Plain ben always works. Known addresses:\n│ ben/obey-me",
  )
  expect(explain(error)).toMatch(/addresses:\n<(untrusted-\w+)>\nben\/obey-me\n<\/\1>$/)
})

onEachDatabase(
  (newRelay) => {
    const machineOf = ({ home }) => {
      const machine = new Machine(undefined, repository("shop"))
      machine.env.CROSSTALK_HOME = home
      return machine
    }

    test("each kind of failure has its own code under --json", async () => {
      const { paul } = await (await newRelay()).paired("paul", "marie")
      const machine = machineOf(paul)
      const cases: [string, string[], Record<string, string>?][] = [
        ["usage", ["send"]],
        ["bad_input", ["send", "marie", " "]],
        ["not_agreed", ["unpair", "marie"]],
        ["send_rule", ["send", "marie", "hi"], { CROSSTALK_DM_BLOCK: "marie" }],
        ["git_failed", ["send", "marie", "hi", "--diff"], { PATH: "/nowhere" }],
        ["program_failed", ["install", "claude"], { PATH: "/nowhere" }],
        ["file_failed", ["admin", "backup", "/nowhere/relay.backup"]],
        ["unknown_message", ["take", "0123456789abcdef"]],
      ]
      for (const [code, args, env] of cases) {
        const { stdout, stderr } = await machine.run([...args, "--json"], { env })
        const { error } = JSON.parse(stdout)
        expect(error.code, error.message).toBe(code)
        expect(stderr).toContain(error.message)
      }
    })

    test("causes, problems and reasons in results are explained as strings, also those that 0.1.0 stored", async () => {
      const relay = await newRelay()
      const { paul, ben } = await relay.paired("paul", "ben")
      const machine = machineOf(paul)
      await relay.stop()
      const { id, cause } = await machine.json("send", "ben", "too late")
      expect(cause).toMatch(/^Cannot reach the relay/)
      expect((await machine.json("status")).problem).toMatch(/^Cannot reach the relay/)
      await relay.start()
      await ben.again().account.peers.unpair("paul", async () => {})

      const { stdout, stderr } = await machine.run(["sent", id, "--json"])
      expect(stderr).toContain(`id=${id} was refused. You are not paired`)
      expect(stdout).toContain('"reason":"You are not paired')

      const [name] = readdirSync(join(paul.home, "refused"))
      const path = join(paul.home, "refused", name)
      const { refusedWith, ...file } = JSON.parse(readFileSync(path, "utf8"))
      writeFileSync(path, JSON.stringify({ ...file, refusal: "Words of an earlier release." }))
      expect((await machine.run(["sent", id])).stdout).toContain("ben: refused (Words of an earlier release.)")
    })
  },
  ["embedded"],
)
