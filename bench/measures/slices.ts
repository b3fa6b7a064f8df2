import assert from "node:assert/strict"
import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { write } from "@crosstalk/test/project"
import { KIB, MIB, sizeName, sourceCode } from "../code.ts"
import { readEverything } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

const FILE = "steps.js"

export const slices: Measure = {
  name: "slices",
  run: onEachDatabase((stage, quick) =>
    stage.inProject(async (paul, marie) => {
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
    }),
  ),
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
