import assert from "node:assert/strict"
import { MIB } from "@crosstalk/protocol"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { padCopy } from "../long-history.ts"
import { awaitReceipt, readEverything, uniqueText } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { CURRENT } from "../release.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

const SENT_AT_ONCE = 500
const LONG_HISTORY = 10_000
const LONG_COPY = 100_000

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
          const [copying] = await timed(() => stage.marie.json("read", "--search", question))
          const rounds = await sample(quick ? 1 : 10, () => lookEveryWay(stage, paul, marie, question))
          figures.push(
            { name: `MCP catch-up, first page, ${size}`, value: catchUp, unit: "ms", samples: 1 },
            { name: `crosstalk read --search, filling the copy, ${size}`, value: copying, unit: "ms", samples: 1 },
            ...medians(rounds, size),
          )
        }
        // Padding reaches into the copy's tables, which an older release lays out otherwise or lacks.
        if (stage.release !== CURRENT) return figures
        return [...figures, ...(await inLongCopy(stage, paul, marie, question, quick))]
      }),
    "fresh",
  ),
}

/** The question, and a thread that follows it, are older than all the padding. */
async function inLongCopy(stage: Stage, paul: Host, marie: Host, question: string, quick: boolean): Promise<Figure[]> {
  const [count, thread] = [quick ? 1000 : LONG_COPY, uniqueText(12)]
  await paul.use("send", { to: "marie", text: "数据库迁移", thread })
  await marie.use("read", { search: question })
  const bytes = await padCopy(stage.marie.home, count)
  const tool = (expected: string, input: object) => finding(expected, () => marie.use("read", { ...input }))
  const rounds = await sample(quick ? 1 : 10, async () => ({
    "MCP read search": await tool(question, { search: question }),
    "MCP read search, one Chinese character": await tool("数据库迁移", { search: "库" }),
    "MCP read search, a common word": await tool("Found 20", { search: "rebase" }),
    "MCP read thread by name": await tool("数据库迁移", { thread }),
  }))
  const size = `${count.toLocaleString("en")} messages in a padded copy`
  return [...medians(rounds, size), { name: `The file, ${size}`, value: bytes / MIB, unit: "MiB" }]
}

async function finding(expected: string, look: () => Promise<unknown>): Promise<number> {
  const [ms, found] = await timed(look)
  assert(JSON.stringify(found).includes(expected), `The message was not found in: ${JSON.stringify(found)}`)
  return ms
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

/** The open question is the oldest message. The search has one hit, so it covers the whole history. */
async function lookEveryWay(stage: Stage, paul: Host, marie: Host, question: string): Promise<Record<string, number>> {
  const [first, reply, thread] = [uniqueText(100), uniqueText(100), uniqueText(12)]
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
