import { randomBytes } from "node:crypto"
import { existsSync, readFileSync, rmSync, truncateSync } from "node:fs"
import { join } from "node:path"
import { previewCode, git as productGit } from "@crosstalk/client"
import { MIB } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { commit, sharedProject, write } from "../support/project.ts"
import { git, scratchFolder } from "../support/scratch.ts"
import { cloneOf, forkOf, headOf, numbered, remoteOf, status, treeOf, withAnaAndBen } from "./support.ts"

const kinds = ({ slices }) => slices.map(({ kind }) => kind)

withAnaAndBen((pair) => {
  test("an empty list of slices is as none, and only noDiff or other slices leave the work out", async () => {
    const { ana } = await pair()
    const hers = sharedProject()()
    write(hers, { "new.js": "1" })
    expect(kinds(await ana.handOff(hers, { slices: [] }))).toEqual(["diff"])
    expect(kinds(await ana.handOff(scratchFolder("elsewhere"), { folder: hers }))).toEqual(["diff"])
    expect(kinds(await ana.handOff(hers, { noDiff: true }))).toEqual([])
    expect(kinds(await ana.handOff(hers, { slices: [{ kind: "file", path: "app.js" }] }))).toEqual(["file"])
  })

  test("a diff against a ref starts at the merge base, however the range is written", async () => {
    const { ana, ben } = await pair()
    const hers = sharedProject()()
    git(hers, "branch", "topic")
    for (const name of ["a", "b", "c"]) commit(hers, name, { [`theirs-${name}.js`]: name })
    git(hers, "push")
    git(hers, "checkout", "topic")
    commit(hers, "Mine", { "mine.js": "1" })
    write(hers, { "draft.js": "1" })
    const filesIn = async (ref: string) =>
      (await ben.slice((await ana.sendDiff(hers, ref)).id)).match(/(?<= b\/).*(?=\nnew)/g)
    for (const ref of ["main", "origin/main", "main...HEAD", "main..HEAD", "main...", "main...topic"]) {
      expect(await filesIn(ref), ref).toEqual(["draft.js", "mine.js"])
      expect(await previewCode(hers, { diff: ref })).toEqual({ folder: hers, files: ["draft.js", "mine.js"] })
    }
    expect(await filesIn("topic...main")).toEqual(["theirs-a.js", "theirs-b.js", "theirs-c.js"])
    git(hers, "checkout", "--orphan", "apart")
    commit(hers, "Apart", {})
    await expect(ana.sendDiff(hers, "main")).rejects.toThrow("shares no history")
  })

  test("worktrees inside the repository are skipped, even when staged or forgotten by git", async () => {
    const { ana, ben } = await pair()
    const clone = sharedProject()
    const hers = clone()
    for (const path of [".claude/worktrees/other", ".claude/worktrees/forgotten", "trees/[staged]"]) {
      git(hers, "worktree", "add", "--detach", path)
      write(join(hers, path), { "private.js": "1" })
    }
    rmSync(join(hers, ".git/worktrees/forgotten"), { recursive: true })
    git(hers, "add", "trees")
    write(hers, { "new.js": "1" })
    expect((await previewCode(hers, "handoff")).files).toEqual(["new.js"])
    const { id, slices } = await ana.handOff(hers)
    expect(slices[0].summary).toBe("1 file, +1 -0")
    expect(status((await ben.take(clone(), id)).worktree)).toBe("?? new.js")
  })

  test.each(["origin and upstream", "fork and origin", "origin and team"])(
    "work that is pushed only to a fork builds, with remotes named %s",
    async (names) => {
      const { ana, ben } = await pair()
      const [own, shared] = names.split(" and ")
      const his = sharedProject()()
      const hers = cloneOf(forkOf(remoteOf(his), "anas-api"), "--origin", own)
      git(hers, "remote", "add", "-f", shared, remoteOf(his))
      commit(hers, "Forked", { "mine.js": "1" })
      git(hers, "push")
      write(hers, { "new.js": "1" })
      const { worktree } = await ben.take(his, (await ana.handOff(hers)).id)
      expect([headOf(worktree), status(worktree)]).toEqual([headOf(hers), "?? new.js"])
    },
  )

  test.each([
    ["before the send", 10],
    ["after the send", 10],
    ["before the send", 2 * MIB],
  ])("work on a branch that is deleted %s builds, with %i bytes pushed", async (when, bytes) => {
    const { ana, ben } = await pair()
    const hers = sharedProject()()
    const his = cloneOf(remoteOf(hers))
    git(hers, "checkout", "-b", "topic")
    commit(hers, "Pushed", { "data.bin": randomBytes(bytes) })
    git(hers, "push", "-u", "origin", "topic")
    write(hers, { "new.js": "1" })
    const remove = () => git(remoteOf(hers), "branch", "-D", "topic") + git(remoteOf(hers), "gc", "--prune=now")
    if (when.startsWith("before")) remove()
    const [sent, bare] = [await ana.handOff(hers), await ana.handOff(hers, { noDiff: true })]
    if (when.startsWith("after")) remove()
    else expect(headOf((await ben.take(his, bare.id)).worktree)).toBe(headOf(his))
    expect(sent.slices[0].summary).toBe("1 file, +1 -0")
    expect(headOf((await ben.take(his, sent.id)).worktree)).toBe(headOf(hers))
  })

  test("a large branch that the remote has is fetched, not sent, and becomes the upstream", async () => {
    const { ana, ben } = await pair()
    const hers = sharedProject()()
    const [his, another] = [cloneOf(remoteOf(hers)), cloneOf(remoteOf(hers))]
    git(hers, "checkout", "-b", "local-name")
    commit(hers, "Small", { "small.js": "1" })
    git(hers, "push", "-u", "origin", "HEAD:team/topic")
    const upstreamIn = async (clone: string, { id }) =>
      git((await ben.take(clone, id)).worktree, "rev-parse", "--abbrev-ref", "@{upstream}")
    expect(await upstreamIn(another, await ana.handOff(hers))).toBe("origin/team/topic")
    commit(hers, "Large", { "data.bin": randomBytes(9 * MIB) })
    git(hers, "push", "origin", "HEAD:team/topic")
    const sent = await ana.handOff(hers)
    expect(kinds(sent)).toEqual([])
    expect(await upstreamIn(his, sent)).toBe("origin/team/topic")
  })

  test("a fork with another name and a matching upstream is the same repository", async () => {
    const { ana, ben } = await pair()
    const hers = sharedProject()()
    const his = cloneOf(forkOf(remoteOf(hers), "bens-copy"))
    git(his, "remote", "add", "upstream", remoteOf(hers))
    commit(hers, "Newer", { "newer.js": "1" })
    git(hers, "push")
    write(hers, { "new.js": "1" })
    const { id } = await ana.handOff(hers)
    const { account, parts } = ben.person.again(his)
    expect((await account.messages.withContext(await parts.inbox.get(id))).fit).toBe("base_missing")
    const { worktree } = await ben.take(his, id)
    expect([headOf(worktree), git(worktree, "rev-parse", "--abbrev-ref", "@{u}")]).toEqual([
      headOf(hers),
      "upstream/main",
    ])
  })

  test("a required filter finds its key in the git folder, both when building and afterwards", async () => {
    const { ana, ben } = await pair()
    const clone = sharedProject("api", { ".gitattributes": "*.vault filter=crypt\n" })
    const [hers, his] = [clone(), clone()]
    const cipher = 'key=$(cat "$(git rev-parse --git-dir)/crypt/keys/default") && tr a-z "$key"'
    for (const folder of [hers, his]) {
      write(folder, { ".git/crypt/keys/default": "n-za-m" })
      for (const [name, value] of Object.entries({ clean: cipher, smudge: cipher, required: "true" }))
        git(folder, "config", `filter.crypt.${name}`, value)
    }
    commit(hers, "Lock", { "a.vault": "plain\n" })
    const { id } = await ana.handOff(hers)
    const { worktree } = await ben.take(his, id)
    expect(readFileSync(join(worktree, "a.vault"), "utf8")).toBe("plain\n")
    write(worktree, { "a.vault": "more\n" })
    expect(await ana.slice((await ben.done(his, id)).id)).toContain("-cynva\n+zber\n")
    git(his, "worktree", "remove", "--force", worktree)
    expect(existsSync(join(his, ".git/crypt/keys/default"))).toBe(true)
  })

  test("a renamed file with one changed line is a rename", async () => {
    const { ana, ben } = await pair()
    const clone = sharedProject("api", { "old name.js": numbered(60) })
    const hers = clone()
    rmSync(join(hers, "old name.js"))
    write(hers, { 'né "w".js': numbered(60).replace("line 7\n", "seven\n") })
    const { id, slices } = await ana.handOff(hers)
    expect(slices[0].summary).toBe("1 file, +1 -1")
    expect(await ben.slice(id)).toContain("rename from old name.js")
    expect(treeOf((await ben.take(clone(), id)).worktree)).toBe(treeOf(hers))
  })

  test("a read in a partial clone contacts no remote, and a take does", async () => {
    const { ana, ben } = await pair()
    const hers = sharedProject()()
    git(remoteOf(hers), "config", "uploadpack.allowFilter", "true")
    git(remoteOf(hers), "config", "uploadpack.allowAnySHA1InWant", "true")
    const his = cloneOf(remoteOf(hers), "--filter=blob:none", "--no-checkout")
    const contacted = join(scratchFolder("marker"), "contacted")
    git(his, "config", "remote.origin.uploadpack", `touch "${contacted}"; git-upload-pack`)
    write(hers, { "app.js": "changed\n" })
    const lacksFiles = await ana.handOff(hers)
    commit(hers, "Newer", {})
    git(hers, "push")
    const lacksCommit = await ana.handOff(hers)
    const { account, parts } = ben.person.again(his)
    const fitOf = async ({ id }) => (await account.messages.withContext(await parts.inbox.get(id))).fit
    expect([await fitOf(lacksFiles), await fitOf(lacksCommit)]).toEqual(["untried", "base_missing"])
    expect(existsSync(contacted)).toBe(false)
    expect(status((await ben.take(his, lacksFiles.id)).worktree)).toBe("M app.js")
    expect(existsSync(contacted)).toBe(true)
  })

  test.each([
    ["text", 5],
    ["text", 40],
    ["binary", 100],
  ])("a %s file of %i MiB that unpushed commits add and remove is refused", async (kind, mebibytes) => {
    const { ana } = await pair()
    const hers = sharedProject()()
    write(hers, { huge: kind === "text" ? "a\n".repeat((mebibytes * MIB) / 2) : "" })
    truncateSync(join(hers, "huge"), mebibytes * MIB)
    commit(hers, "Add", {})
    rmSync(join(hers, "huge"))
    commit(hers, "Remove", { "app.js": "changed\n" })
    await expect(ana.handOff(hers)).rejects.toThrow(/the unpushed history.* is over the limit/)
    write(hers, { "new.js": "1" })
    expect((await ana.sendDiff(hers)).slices).toMatchObject([{ label: expect.stringContaining("must be pushed") }])
  })

  test("files may be named like revisions, options and pathspecs", async () => {
    const { ana, ben } = await pair()
    const odd = ["HEAD", "main", "origin/main", "--all", "-p", ":(top)x", "*", "a\nb", "b/ c"]
    const clone = sharedProject("api", Object.fromEntries(odd.map((name) => [name, "1\n"])))
    const hers = clone()
    const base = headOf(hers)
    const head = commit(hers, "Mine", { [base]: "1", HEAD: "2\n" })
    write(hers, Object.fromEntries([...odd, head].map((name) => [name, "3\n"])))
    expect((await previewCode(hers, "handoff")).files).toEqual([...odd, base, head].sort())
    const [handoff, diff] = [await ana.handOff(hers), await ana.sendDiff(hers, "origin/main")]
    const built = [await ben.take(clone(), handoff.id), await ben.take(clone(), diff.id, { review: true })]
    expect(built.map(({ worktree }) => treeOf(worktree))).toEqual([treeOf(hers), treeOf(hers)])
  })
})

test("a git call that hangs is stopped", async () => {
  const folder = sharedProject()()
  // The remote reads what git says, and never answers.
  git(folder, "config", "remote.origin.uploadpack", "cat 3>&1 >/dev/null #")
  await expect(productGit(folder, ["fetch"], { seconds: 1 })).rejects.toThrow("git fetch did not finish in 1 seconds")
})
