import assert from "node:assert/strict"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { commit, write } from "@crosstalk/test/project"
import { git } from "@crosstalk/test/scratch"
import { KIB, MIB, sizeName, sourceCode } from "../code.ts"
import { readEverything } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

const FILE = "steps.js"
/** Its diff, which is a little larger, still fits in a slice. */
const LARGE = 7.5 * MIB

export const handoff: Measure = {
  name: "handoff",
  run: onEachDatabase((stage, quick) =>
    stage.inProject(async (paul, marie) => {
      commit(stage.paul.cwd, "Add the retry", { "retry.js": "retry()\n" })
      marie.human = "accept"
      const figures: Figure[] = []
      for (const bytes of quick ? [KIB] : [KIB, LARGE]) {
        const rounds = await sample(quick ? 1 : bytes < MIB ? 10 : 3, async () => {
          const code = sourceCode(bytes)
          write(stage.paul.cwd, { [FILE]: code })
          return { ...(await byTools(paul, marie)), ...(await byCommands(stage, code)) }
        })
        figures.push(...medians(rounds, `a commit and ${sizeName(bytes)}`))
        await Promise.all([paul, marie].map(readEverything))
      }
      return figures
    }),
  ),
}

async function byTools(paul: Host, marie: Host): Promise<Record<string, number>> {
  const [offer, sent] = await timed(() => paul.use("handoff", { to: "marie", goal: "finish the steps" }))
  const message_id = idIn(sent)
  const [read, received] = await timed(() => marie.use("read", { message_id }))
  assert.match(received, /applies cleanly/)
  const [accept] = await timed(() => marie.use("answer", { message_id, outcome: "accept" }))
  return { "MCP handoff": offer, "MCP read of a handoff": read, "MCP accept": accept }
}

async function byCommands({ paul, marie }: Stage, code: string): Promise<Record<string, number>> {
  const [offer, { id }] = await timed(() => paul.json<{ id: string }>("handoff", "marie", "finish the steps"))
  const [take, { worktree }] = await timed(() => marie.json<{ worktree: string }>("take", id))
  assert(readFileSync(join(worktree, FILE), "utf8") === code, "Marie did not get Paul's work.")
  git(marie.cwd, "worktree", "remove", "--force", worktree)
  return { "crosstalk handoff": offer, "crosstalk take": take }
}
