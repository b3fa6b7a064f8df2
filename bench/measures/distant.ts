import assert from "node:assert/strict"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { write } from "@crosstalk/test/project"
import { KIB, MIB, sourceCode } from "../code.ts"
import { ROUND_TRIP_MS } from "../lab.ts"
import { awaitReceipt, nextNotice, readEverything, textsIn, uniqueText } from "../mail.ts"
import { type Measure, once } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"
import { exchange, toolsOf } from "./ask.ts"
import { commandRound } from "./cli.ts"

const SMALL_FILES = 8

/** On loopback a wait for the relay is free. Across a network it is most of the time. */
export const distant: Measure = {
  name: "distant",
  run: once(async (stage, quick) => {
    const count = quick ? 1 : 5
    const tools = await stage.inProject((paul, marie) =>
      sample(count, async () => ({
        ...(await mail(paul, marie)),
        ...(await ask(paul, marie)),
        ...(await files(stage, paul, marie, quick ? KIB : 8 * MIB)),
      })),
    )
    const size = `${ROUND_TRIP_MS} ms away`
    return [...medians(tools, size), ...medians(await sample(count, () => commandRound(stage)), size)]
  }, "distant"),
}

async function mail(paul: Host, marie: Host): Promise<Record<string, number>> {
  const text = uniqueText(100)
  const noticed = nextNotice(marie)
  const [[notice], [send, sent]] = await Promise.all([
    timed(() => noticed),
    timed(() => paul.use("send", { to: "marie", text })),
  ])
  const [read, page] = await timed(() => marie.use("read"))
  assert.deepEqual(textsIn(page), [text])
  await awaitReceipt(paul, idIn(sent))
  const [peers, list] = await timed(() => paul.use("peers"))
  assert.match(list, /marie \(Marie\): online/)
  const [search, found] = await timed(() => marie.use("read", { search: text }))
  assert(found.includes(text), "Marie did not find the message.")
  return { "MCP send to notice": notice, "MCP send": send, "MCP read": read, "MCP peers": peers, "MCP search": search }
}

async function ask(paul: Host, marie: Host): Promise<Record<string, number>> {
  const { askByTool, answerByTool } = toolsOf(paul, marie)
  return { "MCP ask to MCP answer": await exchange(marie, askByTool, answerByTool, 100) }
}

async function files(stage: Stage, paul: Host, marie: Host, large: number): Promise<Record<string, number>> {
  const send = (sizes: number[]): Promise<[number, string]> => {
    const contents = Object.fromEntries(sizes.map((bytes, index) => [`steps${index}.js`, sourceCode(bytes)]))
    write(stage.paul.cwd, contents)
    const slices = Object.keys(contents).map((path) => ({ kind: "file", path }))
    return timed(() => paul.use("send", { to: "marie", text: "the steps", slices }))
  }
  const [small] = await send(Array(SMALL_FILES).fill(KIB))
  const [upload, sent] = await send([large])
  const [download, page] = await timed(() => marie.use("read_slice", { message_id: idIn(sent) }))
  assert.match(page, /export const step0 /)
  await readEverything(marie)
  await awaitReceipt(paul, idIn(sent))
  return {
    [`MCP send with ${SMALL_FILES} small files`]: small,
    "MCP send with a large file": upload,
    "MCP read_slice of it": download,
  }
}
