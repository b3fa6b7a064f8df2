import { PassThrough } from "node:stream"
import { readSettings } from "@crosstalk/client/settings"
import { serve } from "@crosstalk/mcp"
import { MIB } from "@crosstalk/protocol"
import { afterAll, beforeAll, expect, test } from "vitest"
import { type Machine, pairedMachines, stopAll } from "../support/machine.ts"
import { Host } from "../support/mcp.ts"
import { readyDatabase } from "../support/relay.ts"

const HUGE = `${"a/b ".repeat(25)}${"c".repeat(924)}`.repeat((11 * MIB) / 1024)
let paul: Machine
let marie: Machine

beforeAll(async () => {
  ;({ paul, marie } = await pairedMachines(readyDatabase()))
})
afterAll(stopAll)

test("11 MiB in a tool call is refused, in a hook is answered, and the session hears on", async () => {
  const session = await paul.session({ env: { CROSSTALK_WAKE: "channel" } })
  expect(await session.call("send", { to: "marie", text: HUGE })).toMatchObject({
    isError: true,
    text: expect.stringContaining("over the limit"),
  })
  await session.hook("UserPromptSubmit", { prompt: HUGE })
  expect(await session.decides("Write", { file_path: HUGE })).toBeUndefined()
  const typed = { command_name: "crosstalk:mute", command_args: HUGE }
  expect((await session.hook("UserPromptExpansion", typed)).reason?.length).toBeLessThan(10_000)
  await session.hook("Stop")

  await marie.json("send", "paul", "lunch is here")
  await expect.poll(() => session.notices).toHaveLength(1)
  expect(await session.use("read")).toContain("lunch is here")
  expect(await session.decides("Bash", { command: HUGE })).toBe("ask")
})

test("a session whose transport stops reading gives up its lease", async () => {
  const [input, output] = [new PassThrough(), new PassThrough()]
  const served = serve(readSettings(marie.home, {}), { input, output }, new AbortController().signal)
  await (await new Host().connect(output, input)).use("peers")
  const sessions = async () => (await paul.json<{ sessions: object[] }[]>("peers"))[0]?.sessions
  await expect.poll(sessions).toHaveLength(1)

  // The transport treats what it cannot buffer as it does a message too large to parse, which takes 512 MiB.
  input.emit("data", {})
  await served
  await expect.poll(sessions).toEqual([])
})
