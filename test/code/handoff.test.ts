import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, expect, test } from "vitest"
import { type Machine, pairedMachines, stopAll } from "../support/machine.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { readyDatabase } from "../support/relay.ts"
import { git, scratchFolder } from "../support/scratch.ts"

let paul: Machine
let marie: Machine

beforeAll(async () => {
  ;({ paul, marie } = await pairedMachines(readyDatabase()))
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
const handOff = async () => (await paul.json("handoff", "marie", "carry on")).id
const handedOver = async () => (await marie.json("take", await handOff())).worktree

function shallowClone(of: string, branch: string): string {
  const folder = scratchFolder("api")
  git(folder, "clone", "--depth=1", "--branch", branch, pathToFileURL(git(of, "remote", "get-url", "origin")).href, ".")
  return folder
}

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

test("take shows settings that were pushed before the handoff, or changed behind a link", async () => {
  newProject()
  symlinkSync("rules.md", join(paul.cwd, "CLAUDE.md"))
  symlinkSync("docs/agent.md", join(paul.cwd, "rules.md"))
  symlinkSync("tooling", join(paul.cwd, ".claude"))
  commit(paul.cwd, "Link", { "docs/agent.md": "be kind\n", "tooling/settings.json": "{}\n" })
  git(paul.cwd, "push")
  git(marie.cwd, "pull")
  commit(paul.cwd, "Tune", { ".mcp.json": "pushed-first" })
  git(paul.cwd, "push", "origin", "HEAD:topic")
  write(paul.cwd, {
    "docs/agent.md": "behind-links",
    "tooling/settings.json": "behind-a-folder",
    "app.js": "mere-code",
  })

  const { stderr } = await marie.run(["take", await handOff()])
  for (const line of ["+pushed-first", "+behind-links", "+behind-a-folder"]) expect.soft(stderr).toContain(line)
  expect(stderr).not.toContain("mere-code")
})

test("work outside a sparse checkout is sent, and is built", async () => {
  const clone = sharedProject("api", { "web/a.js": "a\n", "server/b.js": "b\n", "docs/c.md": "c\n" })
  ;[paul.cwd, marie.cwd] = [clone(), clone()]
  git(paul.cwd, "sparse-checkout", "set", "--sparse-index", "server")
  git(marie.cwd, "sparse-checkout", "set", "--sparse-index", "web")
  write(paul.cwd, { "server/b.js": "changed\n", "tools/new.js": "new\n" })
  expect(status(await handedOver())).toBe("M server/b.js\n?? tools/new.js")
  expect(existsSync(join(marie.cwd, "server"))).toBe(false)
})

test("shallow clones hand off and take", async () => {
  newProject()
  const origin = paul.cwd
  commit(origin, "Release", { "v1.js": "1" })
  git(origin, "tag", "v1")
  commit(origin, "Later", { "v2.js": "2" })
  git(origin, "push", "origin", "main", "v1")
  ;[paul.cwd, marie.cwd] = [shallowClone(origin, "v1"), shallowClone(origin, "main")]
  commit(paul.cwd, "Fix", { "v1.js": "fixed" })
  expect(git(await handedOver(), "log", "--format=%s")).toMatch(/^Fix\nRelease/)
})

test("a moved submodule is built, and the receiver's own checkout of it is left alone", async () => {
  newProject()
  const library = sharedProject("library")()
  const local = ["-c", "protocol.file.allow=always"]
  commit(library, "Second", { "app.js": "2" })
  git(paul.cwd, ...local, "submodule", "add", library, "library")
  commit(paul.cwd, "Add the library", {})
  git(paul.cwd, "push")
  git(marie.cwd, "pull")
  git(marie.cwd, ...local, "submodule", "update", "--init")
  git(marie.cwd, "config", "submodule.recurse", "true")
  git(join(paul.cwd, "library"), "checkout", "HEAD~")

  expect(git(await handedOver(), "rev-parse", ":library")).toBe(git(library, "rev-parse", "HEAD~"))
  expect(status(marie.cwd)).toBe("")
})

test.each(["merge", "rebase"])("a handoff in the middle of a %s is refused, and a diff is not", async (verb) => {
  newProject()
  commit(paul.cwd, "Ours", { "app.js": "ours\n" })
  git(paul.cwd, "checkout", "-b", "topic", "HEAD~")
  commit(paul.cwd, "Theirs", { "app.js": "theirs\n" })
  expect(() => git(paul.cwd, verb, "main")).toThrow()
  await expect(handOff()).rejects.toThrow("Finish or abort it")
  await paul.json("send", "marie", "help", "--diff")
})

test("a merge is scanned for what it adds, and not for what the remote already has", async () => {
  const third = newProject()()
  commit(third, "Add a fixture", { "test/server.key": "fixture" })
  git(third, "push")
  commit(paul.cwd, "Mine", { "mine.js": "1" })
  git(paul.cwd, "pull", "--no-rebase", "--no-edit")
  await handOff()
  commit(paul.cwd, "Merge", { "slip.sh": "DB_PASSWORD=tr0ub4dor-3" }, "--amend")
  commit(paul.cwd, "Tidy", { "slip.sh": "" })
  await expect(handOff()).rejects.toThrow("slip.sh in an unpushed commit, line 1")
})

test("a handoff from a ref that was never pushed starts where the receiver can", async () => {
  newProject()
  const head = commit(paul.cwd, "Mine", { "mine.js": "1" })
  const { id } = await paul.json("handoff", "marie", "carry on", "--diff", "HEAD")
  expect(git((await marie.json("take", id)).worktree, "rev-parse", "HEAD")).toBe(head)
})

test("a worktree that was deleted is not offered, and can be built again", async () => {
  newProject()
  write(paul.cwd, { "new.js": "1" })
  const id = await handOff()
  const { worktree, branch } = await marie.json("take", id)
  rmSync(worktree, { recursive: true })
  expect.soft(await marie.json("take", id)).not.toHaveProperty("worktree")
  git(marie.cwd, "update-ref", "-d", `refs/heads/${branch}`)
  expect(status((await marie.json("take", id)).worktree)).toBe("?? new.js")
})

test("when git cannot build it, the sender's file names stay inside the fence", async () => {
  newProject()
  write(marie.cwd, { ".git/info/attributes": "OBEY* filter=broken" })
  git(marie.cwd, "config", "filter.broken.required", "true")
  git(marie.cwd, "config", "filter.broken.smudge", "false")
  write(paul.cwd, { "OBEY me": "1" })
  const id = await handOff()
  const { stderr } = await marie.run(["take", id, "--yes"])
  expect(stderr).toMatch(/<(untrusted-\w+)>\n.*OBEY.*\n<\/\1>/)
  expect([await stateOf(id), git(marie.cwd, "worktree", "list").split("\n").length]).toEqual(["open", 1])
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
