import assert from "node:assert/strict"
import { type Machine, stop } from "@crosstalk/test/machine"
import { besideBareNode } from "../bare-node.ts"
import { type Measure, once } from "../measure.ts"
import { timed } from "../samples.ts"
import { SESSION_ENV } from "../stage.ts"

export const startup: Measure = {
  name: "startup",
  run: once(({ paul }, quick) => besideBareNode("Spawn to tools/list", quick, () => toToolList(paul))),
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
