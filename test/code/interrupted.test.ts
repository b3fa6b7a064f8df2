import { execFileSync } from "node:child_process"
import { chmodSync, existsSync, readdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { Account, freshFence } from "@crosstalk/client"
import { showTaken } from "@crosstalk/text"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { pairedMachines, stopAll } from "../support/machine.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { readyDatabase } from "../support/relay.ts"
import { git, scratchFolder } from "../support/scratch.ts"
import { status } from "./support.ts"

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim()
let machines: Awaited<ReturnType<typeof pairedMachines>>

beforeAll(async () => {
  machines = await pairedMachines(readyDatabase())
})
afterAll(stopAll)

async function offered(): Promise<string> {
  const { paul, marie } = machines
  const clone = sharedProject()
  ;[paul.cwd, marie.cwd] = [clone(), clone()]
  commit(paul.cwd, "Mine", { "mine.js": "1" })
  write(paul.cwd, { "new.js": "1" })
  return (await paul.json("handoff", "marie", "carry on")).id
}

/** An environment in which `git` is this shell script. */
function gitAs(script: string) {
  const folder = scratchFolder("bin")
  write(folder, { git: `#!/bin/sh\n${script}\n` })
  chmodSync(join(folder, "git"), 0o755)
  return { PATH: `${folder}:${machines.marie.env.PATH}` }
}

test.each(["worktree add", "read-tree --reset", "symbolic-ref HEAD", "update-ref", "worktree move"])(
  "a take that is killed after git %s is repeated cleanly",
  async (step) => {
    const { paul, marie } = machines
    const id = await offered()
    const env = gitAs(`"${GIT}" "$@"; code=$?; case "$*" in *" ${step} "*) kill -9 $PPID;; esac; exit $code`)
    expect((await marie.run(["take", id, "--yes"], { env })).code).toBe(null)
    const { worktree, accept } = await marie.json("take", id)
    expect([status(worktree), accept, (await paul.json("sent", id))[0].state]).toEqual([
      "?? new.js",
      "stored",
      "accepted",
    ])
    expect(readdirSync(dirname(marie.cwd))).toHaveLength(2)
    expect(git(marie.cwd, "worktree", "list").split("\n")).toHaveLength(2)
  },
)

test("a git that is too old is named, with the version that is needed", async () => {
  const id = await offered()
  const env = gitAs(
    `case "$*" in *" version") echo "git version 2.9.5";; *" worktree "*) exit 129;; *) exec "${GIT}" "$@";; esac`,
  )
  expect((await machines.marie.run(["take", id, "--yes"], { env })).stderr).toContain("needs git 2.27 or later")
})

test("the commands review, return work and take it back", async () => {
  const { paul, marie } = machines
  const id = await offered()
  expect((await marie.run(["take", id, "--review", "--yes"])).stdout).toContain("Nothing was accepted")
  write((await marie.json("take", id)).worktree, { "made.js": "1" })
  const done = await marie.json("answer", id, "--outcome", "done")
  expect((await paul.run(["read", done.id])).stdout).toContain(
    `came back in a new worktree, the user runs: crosstalk take ${done.id}`,
  )
  expect(existsSync(join((await paul.json("take", done.id)).worktree, "made.js"))).toBe(true)
})

test("an accept that is only queued is not called accepted", async () => {
  const { relay, marie } = machines
  const id = await offered()
  const account = Account.open({ home: marie.home, folder: marie.cwd, onSending: () => relay.process.kill("SIGKILL") })
  onTestFinished(() => account.close())
  const taken = await account.messages.take(id, { fence: freshFence(), consent: async () => {} })
  expect([taken.accept, status(taken.worktree)]).toEqual(["queued", "?? new.js"])
  expect(showTaken(taken)).toContain("not accepted yet")
})
