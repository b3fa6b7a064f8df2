import assert from "node:assert/strict"
import { Machine, stop } from "@crosstalk/test/machine"
import { type Measure, once } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"
import { SESSION_ENV } from "../stage.ts"

export const startup: Measure = {
  name: "startup",
  run: once(async ({ paul }, quick) => {
    const node = new Machine([process.execPath])
    // Interleaved, so that a busy moment slows both.
    const pairs = await sample(quick ? 2 : 30, async () => ({
      bare: await bareNode(node),
      ours: await toToolList(paul),
    }))
    const bare = percentile(
      "node -e 0",
      50,
      pairs.map((pair) => pair.bare),
    )
    const ours = percentile(
      "Spawn to tools/list",
      50,
      pairs.map((pair) => pair.ours),
    )
    return [
      bare,
      { ...ours, statedBaseline: { peer: "cc-dm", value: 111 } },
      { name: "Spawn to tools/list over node -e 0", value: ours.value / bare.value, unit: "×", atMost: 4 },
    ]
  }),
}

async function bareNode(node: Machine): Promise<number> {
  const [ms, { code }] = await timed(() => node.run(["-e", "0"]))
  assert.equal(code, 0)
  return ms
}

async function toToolList(machine: Machine): Promise<number> {
  const [ms, { session, tools }] = await timed(async () => {
    const session = await machine.session({ env: SESSION_ENV })
    return { session, tools: (await session.client.listTools()).tools }
  })
  await stop(session.process, "SIGTERM")
  assert(
    tools.some(({ name }) => name === "crosstalk_send"),
    "crosstalk_send was not listed.",
  )
  return ms
}
