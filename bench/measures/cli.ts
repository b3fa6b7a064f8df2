import assert from "node:assert/strict"
import { besideBareNode } from "../bare-node.ts"
import { uniqueText } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

export const cli: Measure = {
  name: "cli",
  run: onEachDatabase(async (stage, quick) => [
    ...(await commands(stage, quick, "outside a repository")),
    ...(await stage.inClones(() => commands(stage, quick, "in a repository"))),
    ...(await statusLines(stage, quick)),
  ]),
}

async function commands(stage: Stage, quick: boolean, place: string): Promise<Figure[]> {
  return medians(await sample(quick ? 1 : 11, () => commandRound(stage)), place)
}

export async function commandRound({ paul, marie }: Stage): Promise<Record<string, number>> {
  const text = uniqueText(100)
  const [send, { status }] = await timed(() => paul.json("send", "marie", text))
  const [read, texts] = await timed(() => marie.readTexts())
  const [peers, list] = await timed(() => paul.json<{ handle: string }[]>("peers"))
  assert.deepEqual([status, texts, list[0]?.handle], ["stored", [text], "marie"])
  return { "crosstalk send": send, "crosstalk read": read, "crosstalk peers": peers }
}

/** A host runs its status line only while a session is open, which keeps the line fresh once it has been asked for. */
async function statusLines(stage: Stage, quick: boolean): Promise<Figure[]> {
  await statusLine(stage)
  return stage.withSessions(() => besideBareNode("crosstalk status --line", quick, () => statusLine(stage)))
}

async function statusLine({ paul }: Stage): Promise<number> {
  const [ms, { stdout }] = await timed(() => paul.run(["status", "--line"]))
  assert.match(stdout, /^crosstalk: /)
  return ms
}
