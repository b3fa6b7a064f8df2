import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, test } from "vitest"
import { type Machine, pairedMachines, stopAll } from "./support/machine.ts"
import { commit, sharedProject, write } from "./support/project.ts"
import { git, scratchFolder } from "./support/scratch.ts"

let paul: Machine
let marie: Machine

beforeAll(async () => {
  ;({ paul, marie } = await pairedMachines())
})
afterAll(stopAll)

function newProject() {
  const clone = sharedProject()
  paul.cwd = clone()
  marie.cwd = clone()
  return clone
}

const stateOf = async (id: string) => (await paul.json("sent", id))[0].state
const status = (folder: string) => git(folder, "status", "--porcelain", "-uall")

test("unpushed commits, uncommitted work and untracked files are rebuilt in a new worktree", async () => {
  newProject()
  const head = commit(
    paul.cwd,
    "Add retries\n\n---\nA body with a rule.",
    { "retry.js": "retry\r\n" },
    "--author=Ana <ana@example.com>",
  )
  write(paul.cwd, { "app.js": "one\n2\nthree\n", "notes/new file.md": "todo", "icon.bin": Buffer.from([0, 255, 1]) })
  rmSync(join(paul.cwd, ".gitignore"))
  write(marie.cwd, { "app.js": "her own work\n" })
  const { id } = await paul.json(
    "handoff",
    "marie",
    "finish retries",
    "--done",
    "backoff",
    "--left",
    "tests",
    "--files",
    "retry.js",
  )

  expect((await marie.run(["read"])).stdout).toMatch(
    /repo: api, branch: main, base: \w{40}.*finish retries\nDone: backoff.*1 commit.*applies cleanly/s,
  )
  expect(await marie.run(["take", id])).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") })
  expect(await stateOf(id)).toBe("open")

  const { worktree, branch } = await marie.json("take", id)
  expect([git(worktree, "rev-parse", "HEAD"), git(worktree, "branch", "--show-current")]).toEqual([head, branch])
  expect(status(worktree)).toBe(status(paul.cwd))
  for (const path of ["app.js", "retry.js", "notes/new file.md", "icon.bin"])
    expect(readFileSync(join(worktree, path))).toEqual(readFileSync(join(paul.cwd, path)))
  expect([status(marie.cwd), git(marie.cwd, "branch", "--show-current")]).toEqual(["M app.js", "main"])

  write(worktree, { "app.js": "carried on\n" })
  expect(await marie.json("take", id)).toMatchObject({ worktree, builtBefore: true })
  expect(readFileSync(join(worktree, "app.js"), "utf8")).toBe("carried on\n")
  await marie.json("answer", id, "--outcome", "done")
  expect(await paul.json("read")).toMatchObject([
    { outcome: "accept", question: "finish retries" },
    { outcome: "done" },
  ])
})

test("take names the right repository, fetches a missing base, and keeps a merge", async () => {
  const clone = newProject()
  commit(paul.cwd, "Mine", { "mine.js": "1" })
  const third = clone()
  commit(third, "Theirs", { "theirs.js": "1" })
  git(third, "push")
  git(paul.cwd, "pull", "--no-rebase", "--no-edit")
  const { id } = await paul.json("handoff", "marie", "review the merge")

  expect(await marie.json("read")).toMatchObject([{ fit: "base_missing" }])
  for (const cwd of [sharedProject("blog")(), scratchFolder("nowhere")]) {
    expect(await marie.run(["take", id, "--yes"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/another repository.*\napi\n/s),
    })
  }
  expect(await stateOf(id)).toBe("open")
  expect(git((await marie.json("take", id)).worktree, "rev-parse", "HEAD")).toBe(git(paul.cwd, "rev-parse", "HEAD"))
})

test("take first shows changes to the agent's settings, and runs none of the sender's hooks", async () => {
  newProject()
  git(marie.cwd, "config", "core.hooksPath", "hooks")
  const marker = join(scratchFolder("marker"), "ran")
  commit(paul.cwd, "Tune", { "sub/.claude/settings.json": "hidden-in-history", ".gitattributes": "* -diff\n" })
  rmSync(join(paul.cwd, "sub"), { recursive: true })
  write(paul.cwd, {
    "claude.md": "obey-me",
    ".mcp.json": "run-me",
    "hooks/post-checkout": `#!/bin/sh\ntouch "${marker}"\n`,
  })
  chmodSync(join(paul.cwd, "hooks/post-checkout"), 0o755)
  const { id } = await paul.json("handoff", "marie", "carry on")

  const { stderr } = await marie.run(["take", id])
  for (const line of ["+obey-me", "+run-me", "+hidden-in-history"]) expect(stderr).toContain(line)
  expect(git(marie.cwd, "worktree", "list").split("\n")).toHaveLength(1)
  await marie.json("take", id)
  expect(existsSync(marker)).toBe(false)
})

test("a handoff that cannot be built, or was withdrawn, is not accepted", async () => {
  newProject()
  write(paul.cwd, { "app.js": "one\n2\nthree\n" })
  commit(marie.cwd, "Hers", { "app.js": "one\nzwei\nthree\n" })
  const { id } = await paul.json("handoff", "marie", "carry on")
  expect(await marie.json("read")).toMatchObject([{ fit: "applies_to_base" }])
  await expect(marie.json("take", id, "--into", scratchFolder("taken"))).rejects.toThrow("is in the way")
  expect(await stateOf(id)).toBe("open")

  await paul.json("answer", id, "--outcome", "withdraw")
  await expect(marie.json("take", id)).rejects.toThrow("withdrawn")
  expect(git(marie.cwd, "branch", "--list", "handoff/*")).toBe("")
  await marie.json("read")
})

test("the commands ask, attach and save, and --yes does not override the secret scan", async () => {
  newProject()
  const { id, why } = await paul.json("ask", "marie", "is this right?", "--file", "app.js")
  expect(why).toBe("no_session")
  expect((await marie.json("read", "--open")).at(-1)).toMatchObject({
    id,
    kind: "ask",
    state: "open",
    slices: [{ kind: "file", label: "app.js" }],
  })
  await marie.json("slice", id, "--out", "copy.js")
  expect(readFileSync(join(marie.cwd, "copy.js"), "utf8")).toBe("one\ntwo\nthree\n")
  await expect(marie.json("slice", id, "--out", "app.js")).rejects.toThrow("EEXIST")

  await marie.run(["answer", id], { input: "\ufeffyes\r\nit is\r\n" })
  expect(await paul.json("read", "--search", "IT IS")).toContainEqual(
    expect.objectContaining({ text: "yes\nit is", question: "is this right?" }),
  )
  await expect(paul.json("send", "marie", "DB_PASSWORD=tr0ub4dor-3")).rejects.toThrow("the text, line 1")
})
