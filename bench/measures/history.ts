import assert from "node:assert/strict"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { awaitReceipt, readEverything, uniqueText } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

const SENT_AT_ONCE = 500
const LONG_HISTORY = 10_000
const READ_TARGET_MS = 100

export const history: Measure = {
  name: "history",
  run: onEachDatabase(
    (stage, quick) =>
      stage.withSessions(async (paul, marie) => {
        const question = uniqueText(100)
        await paul.use("ask", { to: "marie", text: question, timeout_seconds: 0 })
        await readEverything(marie)

        const figures: Figure[] = []
        let stored = 0
        for (const count of quick ? [30] : [100, LONG_HISTORY]) {
          const size = `${count.toLocaleString("en")} messages`
          const catchUp = await addHistory(paul, marie, count - stored)
          stored = count
          const rounds = await sample(quick ? 1 : 10, () => lookEveryWay(stage, paul, marie, question))
          const target = (name: string) =>
            count === LONG_HISTORY && name.startsWith("MCP") ? READ_TARGET_MS : undefined
          figures.push(
            { name: `MCP catch-up, first page, ${size}`, value: catchUp, unit: "ms", samples: 1 },
            ...medians(rounds, size).map((figure) => ({ ...figure, atMost: target(figure.name) })),
          )
        }
        return figures
      }),
    "fresh",
  ),
}

/** Gives how long the first read of it all took. */
async function addHistory(paul: Host, marie: Host, count: number): Promise<number> {
  for (let left = count; left > 0; left -= SENT_AT_ONCE) {
    const send = () => paul.use("send", { to: "marie", text: uniqueText(100) })
    await Promise.all(Array.from({ length: Math.min(left, SENT_AT_ONCE) }, send))
  }
  const [ms, page] = await timed(() => marie.use("read"))
  assert.match(page, /This is a catch-up/)
  await readEverything(marie)
  return ms
}

/** The open question is the oldest message. The search has one hit, so it looks as far back as one call goes. */
async function lookEveryWay(stage: Stage, paul: Host, marie: Host, question: string): Promise<Record<string, number>> {
  const [first, reply, thread] = [uniqueText(100), uniqueText(100), uniqueText(12)]
  const finding = async (expected: string, look: () => Promise<unknown>): Promise<number> => {
    const [ms, found] = await timed(look)
    assert(JSON.stringify(found).includes(expected), `The message was not found in: ${JSON.stringify(found)}`)
    return ms
  }
  const tool = (expected: string, input = {}) => finding(expected, () => marie.use("read", input))
  const command = (expected: string, ...flags: string[]) => finding(expected, () => stage.marie.json("read", ...flags))

  const id = idIn(await paul.use("send", { to: "marie", text: first }))
  const read = await tool(first)
  await awaitReceipt(paul, id)
  await paul.use("send", { to: "marie", text: reply, reply_to: id })
  await paul.use("send", { to: "marie", text: thread, thread })
  return {
    "crosstalk read": await command(reply, "--all"),
    "crosstalk read --open": await command(question, "--open"),
    "crosstalk read --search": await command(first, "--search", first),
    "crosstalk read --thread ID": await command(reply, "--thread", id),
    "MCP read": read,
    "MCP read open": await tool(question, { open: true }),
    "MCP read search": await tool(first, { search: first }),
    "MCP read thread by id": await tool(reply, { thread: id }),
    "MCP read thread by name": await tool(thread, { thread }),
  }
}
