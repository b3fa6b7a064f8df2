/** The `wake` measure's part inside the network namespace. Prints its samples as JSON. */
import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import { prepareClaude, startClaude } from "@crosstalk/test/hosts/claude"
import { startModel } from "@crosstalk/test/hosts/model"
import { Machine, stopAll } from "@crosstalk/test/machine"
import { removeScratch } from "@crosstalk/test/scratch"
import { until } from "@crosstalk/test/until"
import { uniqueText } from "./mail.ts"
import { sample } from "./samples.ts"

/** For the host to finish its turn and start the next waiter, as it would have long before real mail came. */
const REST_MS = 1000

async function timesToModel(count: number): Promise<number[]> {
  const [paul, marie] = [new Machine(), new Machine()]
  await paul.join((await paul.relay()).link, "Paul")
  marie.env = prepareClaude(marie.env, marie.cwd)
  await marie.json("join", await paul.invite(), "--name", "Marie")
  await marie.json("attention", "--notices", "off", "--exchanges", "off")

  let noticedAt = 0
  const model = await startModel(({ text }) => {
    if (!text.includes("<crosstalk>1 message from paul")) return { text: "Done." }
    noticedAt = performance.now()
    return { tool: "mcp__plugin_crosstalk_crosstalk__crosstalk_read", input: {} }
  })
  const [session, claude] = await Promise.all([paul.session(), startClaude(marie, { model })])
  try {
    return await sample(count, async () => {
      assert(await until(async () => (await session.use("peers")).includes(": idle")), "Claude Code never fell idle.")
      await pause(REST_MS)
      const [text, start] = [uniqueText(100), performance.now()]
      await session.use("send", { to: "marie", text })
      assert(await until(() => model.turns.some((turn) => turn.text.includes(text))), "The model never read it.")
      return noticedAt - start
    })
  } finally {
    await claude.close()
    await model.close()
  }
}

try {
  console.log(JSON.stringify(await timesToModel(Number(process.argv[2]))))
} finally {
  await stopAll()
  removeScratch()
}
