import assert from "node:assert/strict"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { Account } from "@crosstalk/client"
import { stop } from "@crosstalk/test/machine"
import { commit, sharedProject, write } from "@crosstalk/test/project"
import { git } from "@crosstalk/test/scratch"
import { until } from "@crosstalk/test/until"
import type { Measure } from "../measure.ts"
import { joinRoom } from "../members.ts"
import { percentile, timed } from "../samples.ts"
import { SESSION_ENV, type Stage } from "../stage.ts"
import { cpuMs } from "../usage.ts"

const FILES_PER_FOLDER = 100
const CHANGED_FILES = 20
/** Longer than a session rests between two looks, and than a look takes. */
const QUIET_MS = 2000
const BETWEEN_HOOKS_MS = 20

const pathOf = (file: number): string => `src/m${Math.floor(file / FILES_PER_FOLDER)}/f${file}.ts`
const LINES = Array.from({ length: 60 }, (_, line) => `line ${line}\n`).join("")

function edit(folder: string, file: number, line: number, text: string): void {
  const before = readFileSync(join(folder, pathOf(file)), "utf8")
  write(folder, { [pathOf(file)]: before.replace(`line ${line}\n`, `${text}\n`) })
}

/** Each of them has changed a line of their own in every file that Paul changes. They take turns in one checkout. */
async function addPeers({ paul }: Stage, count: number, folder: string): Promise<void> {
  const { link } = await paul.json("invite", "--uses", String(count))
  for (let peer = 0; peer < count; peer++) {
    const account = Account.open({ home: await joinRoom(link ?? "", `Peer ${peer}`), folder })
    for (let file = 0; file < CHANGED_FILES; file++) edit(folder, file, 10 + 2 * peer, "a peer's")
    await account.refresh()
    await account.overlaps.look({ mode: "publish" })
    await account.close()
    git(folder, "checkout", ".")
  }
}

export const overlap: Measure = {
  name: "overlap",
  linuxOnly: true,
  async run(lab, quick) {
    const stage = await lab.freshStage("embedded")
    const [files, peers, rounds] = quick ? [CHANGED_FILES, 1, 1] : [100_000, 19, 10]
    const project = sharedProject()
    const hers = project()
    const tree = Object.fromEntries(Array.from({ length: files }, (_, file) => [pathOf(file), LINES]))
    commit(hers, "Grow", tree, "--quiet")
    git(hers, "push")
    const his = project()
    // git reads every file that is as new as its index, until some command has written the index again.
    await pause(quick ? 0 : 1000)
    for (const folder of [his, hers]) git(folder, "status")
    await addPeers(stage, peers, hers)
    for (let file = 0; file < CHANGED_FILES; file++) edit(his, file, 1, "his")
    const paul = await stage.paul.session({ cwd: his, env: SESSION_ENV })
    const marie = await stage.marie.session({ cwd: hers, env: SESSION_ENV })
    const seesAll = async (): Promise<boolean> => (await paul.use("peers")).split("shared with yours").length > peers
    assert(await until(seesAll), "Paul did not get every peer's footprint.")

    const [hooks, refreshes, delays]: [number[], number[], number[]] = [[], [], []]
    const pids = [paul.process.pid ?? 0]
    for (let round = 0; round < rounds; round++) {
      await pause(quick ? 0 : QUIET_MS)
      edit(his, round, 55, "his")
      const before = cpuMs(pids)
      await paul.hook("PostToolBatch")
      await pause(quick ? 0 : QUIET_MS)
      refreshes.push(cpuMs(pids) - before)

      edit(hers, round, 1, "hers")
      const started = performance.now()
      await marie.hook("PostToolBatch")
      for (let notice: string | undefined; !notice?.includes(pathOf(round)); await pause(BETWEEN_HOOKS_MS)) {
        assert(performance.now() - started < 30_000, "Paul was not warned of Marie's edit.")
        const [ms, text] = await timed(() => paul.noticeAt("PostToolBatch"))
        hooks.push(ms)
        notice = text
      }
      delays.push(performance.now() - started)
    }
    await Promise.all([paul, marie].map((session) => stop(session.process, "SIGTERM")))
    await stage.close()
    return [
      percentile("PostToolBatch hook while git runs", 50, hooks),
      percentile("PostToolBatch hook while git runs", 99, hooks),
      percentile("CPU time of a refresh after an edit, git included", 50, refreshes),
      percentile("A colleague's edit to the warning", 50, delays),
      percentile("A colleague's edit to the warning", 100, delays),
    ]
  },
}
