import assert from "node:assert/strict"
import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { MAX_SLICE_BYTES, MAX_SLICES } from "@crosstalk/protocol"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { write } from "@crosstalk/test/project"
import { KIB, MIB, sizeName, sourceCode } from "../code.ts"
import { readEverything } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"
import { cpuMs, peakResidentBytes } from "../usage.ts"

const FILE = "steps.js"

export const slices: Measure = {
  name: "slices",
  linuxOnly: true,
  run: onEachDatabase(
    async (stage, quick) => [...(await largestMessage(stage, quick)), ...(await oneSlice(stage, quick))],
    "fresh",
  ),
}

/** As many slices as a message takes, each as large as it may be. The processes are new, so the peaks are this message's. */
function largestMessage(stage: Stage, quick: boolean): Promise<Figure[]> {
  return stage.inProject(async (paul, marie) => {
    const bytes = quick ? KIB : MAX_SLICE_BYTES
    const files = Array.from({ length: MAX_SLICES }, (_, index) => ({ kind: "file", path: `steps${index}.js` }))
    const starts = files.map(({ path }) => {
      const code = sourceCode(bytes)
      write(stage.paul.cwd, { [path]: code })
      return code.slice(0, KIB / 2)
    })
    const pids = { sender: paul.process.pid, receiver: marie.process.pid, relay: stage.relay.process.pid }
    const costs = Object.entries(pids).map(([who, pid = 0]) => ({ who, pid, cpuBefore: cpuMs([pid]) }))
    const id = idIn(await paul.use("send", { to: "marie", text: "all the steps", slices: files }))
    for (const [index, start] of starts.entries())
      assert((await marie.use("read_slice", { message_id: id, index })).includes(start), "Marie did not get a slice.")
    const name = `${MAX_SLICES} slices of ${sizeName(bytes)}`
    const figures = costs.flatMap(({ who, pid, cpuBefore }): Figure[] => [
      { name: `${name}, the ${who}'s CPU`, value: cpuMs([pid]) - cpuBefore, unit: "ms" },
      { name: `${name}, the ${who}'s peak memory`, value: peakResidentBytes(pid) / MIB, unit: "MiB" },
    ])
    await readEverything(marie)
    return figures
  })
}

function oneSlice(stage: Stage, quick: boolean): Promise<Figure[]> {
  return stage.inProject(async (paul, marie) => {
    const figures: Figure[] = []
    for (const bytes of quick ? [KIB] : [KIB, 8 * MIB]) {
      const rounds = await sample(quick ? 1 : bytes < MIB ? 15 : 5, async () => {
        const code = sourceCode(bytes)
        write(stage.paul.cwd, { [FILE]: code })
        return { ...(await byTools(paul, marie, code)), ...(await byCommands(stage, code)) }
      })
      figures.push(...medians(rounds, sizeName(bytes)))
      await readEverything(marie)
    }
    return figures
  })
}

async function byTools(paul: Host, marie: Host, code: string): Promise<Record<string, number>> {
  const draft = { to: "marie", text: "the steps", slices: [{ kind: "file", path: FILE }] }
  const [send, sent] = await timed(() => paul.use("send", draft))
  const [read, page] = await timed(() => marie.use("read_slice", { message_id: idIn(sent) }))
  assert(page.includes(code.slice(0, KIB / 2)), "Marie did not get the slice.")
  return { "MCP send with a file": send, "MCP read_slice, first page": read }
}

async function byCommands({ paul, marie }: Stage, code: string): Promise<Record<string, number>> {
  const out = join(marie.cwd, FILE)
  const [send, { id }] = await timed(() => paul.json<{ id: string }>("send", "marie", "the steps", "--file", FILE))
  const [save] = await timed(() => marie.json("slice", id, "--out", out))
  assert(readFileSync(out, "utf8") === code, "Marie did not save what Paul sent.")
  rmSync(out)
  return { "crosstalk send --file": send, "crosstalk slice --out": save }
}
