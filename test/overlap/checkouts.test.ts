import { existsSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { workIn } from "@crosstalk/client/overlap"
import { MAX_FOOTPRINT_FILES } from "@crosstalk/protocol"
import { partialFootprints } from "@crosstalk/text/overlaps"
import { expect, test } from "vitest"
import { commit, sharedProject, write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { git, scratchFolder } from "../support/scratch.ts"
import { edit, look, overlapsOf, source } from "./support.ts"

const FILES = { "a.ts": source(), "b.ts": source(), ".gitignore": "build/\n" }
const clone = sharedProject("api", FILES)

test("reading a checkout changes nothing in its git folder, needs no lock, runs no filter and skips what is ignored", async () => {
  const folder = clone()
  git(folder, "config", "filter.big.clean", "touch filtered")
  commit(folder, "Edit", { "a.ts": source({ 1: "committed" }), ".gitattributes": "*.psd filter=big\n" })
  write(folder, { "staged.ts": "staged\n", "build/forced.js": "x\n", "build/out.js": "x\n", ".env": "KEY=1\n" })
  git(folder, "add", "--force", "staged.ts", "build/forced.js")
  write(folder, { "copy.ts": source(), "b.ts": source(), "logo.psd": "image", ".git/index.lock": "" })
  symlinkSync("nowhere", join(folder, "link"))
  const snapshot = (): string[] =>
    readdirSync(join(folder, ".git"), { recursive: true, encoding: "utf8" }).map(
      (path) => `${path} ${statSync(join(folder, ".git", path)).ctimeMs}`,
    )
  const before = snapshot()
  const work = await workIn(folder)
  expect(snapshot()).toEqual(before)
  expect(existsSync(join(folder, "filtered"))).toBe(false)
  expect(typeof work === "object" && work.changes.map(({ path }) => path).sort()).toEqual([
    ".gitattributes",
    "a.ts",
    "copy.ts",
    "link",
    "logo.psd",
    "staged.ts",
  ])
})

test("reading a checkout with a sparse index writes no object", async () => {
  const folder = clone()
  commit(folder, "Add", { "in/a.ts": source(), "out/a.ts": source() })
  git(folder, "sparse-checkout", "set", "--sparse-index", "in")
  edit(folder, "in/a.ts", { 1: "ours" })
  const before = git(folder, "count-objects")
  expect(await workIn(folder)).toMatchObject({ changes: [{ path: "in/a.ts" }, { path: "out/a.ts" }] })
  expect(git(folder, "count-objects")).toBe(before)
})

test("a partial clone is read with no fetch, though it lacks the default branch's new blobs", async () => {
  const [full, partial] = [clone(), scratchFolder("partial")]
  git(full, "config", "uploadpack.allowFilter", "true")
  git(partial, "clone", "--filter=blob:none", pathToFileURL(full).href, ".")
  const tip = commit(full, "Move on", { "a.ts": source({ 1: "main" }) })
  git(partial, "fetch")
  edit(partial, "a.ts", { 9: "ours" })
  expect(await workIn(partial)).toMatchObject({ changes: [{ path: "a.ts", hunks: [{ start: 8, end: 9 }] }] })
  expect(git(partial, "rev-list", "--objects", "--missing=print", tip)).toMatch(/^\?/m)
})

onEachDatabase(
  (newRelay) => {
    test("one's own worktrees warn each other, until the work is dropped or the worktree removed", async () => {
      const { paul } = await (await newRelay()).paired("paul")
      const [main, other] = [clone(), join(scratchFolder("worktrees"), "other")]
      git(main, "worktree", "add", other)
      edit(main, "a.ts", { 3: "here" })
      for (const drop of [() => git(other, "stash") && look(paul, other), () => rmSync(other, { recursive: true })]) {
        edit(other, "a.ts", { 4: "there" })
        await look(paul, other)
        expect(await overlapsOf(paul, main)).toEqual(["me a.ts 3-3"])
        await drop()
        expect(await overlapsOf(paul, main)).toEqual([])
      }
    })

    test.each(["--no-ff", "--squash"])("work that was merged with %s goes, whoever sees that first", async (how) => {
      const relay = await newRelay()
      const { paul, marie } = await relay.paired("paul", "marie")
      const project = sharedProject("api", FILES)
      const [his, hers] = [project(), project()]
      commit(hers, "Her work", { "a.ts": source({ 10: "hers" }), "new.ts": "hers\n" })
      await look(marie, hers)
      commit(his, "Other work", { "a.ts": source({ 90: "other" }) })
      git(his, "pull", "--no-rebase", "--no-commit", how, hers)
      commit(his, "Merge", {})
      if (how === "--no-ff") commit(his, "Follow up", { "a.ts": source({ 10: "improved", 90: "other" }) })
      git(his, "push")
      write(his, { "a.ts": source({ 10: "his", 90: "other" }), "new.ts": "his\n" })
      expect((await look(paul, his, "update")).overlaps).toEqual([])
      git(hers, "fetch")
      await look(marie, hers)
      expect(await relay.query("select 1 from footprints")).toBeNull()
    })

    test("squashed work stays merged when the default branch changes its lines again, but a revert is new", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const project = sharedProject("api", FILES)
      const his = project()
      commit(his, "Earlier work", { "b.ts": source({ 10: "earlier" }) })
      git(his, "push")
      const hers = project()
      commit(hers, "Her work", { "a.ts": source({ 10: "hers" }), "b.ts": source() })
      await look(marie, hers)
      commit(his, "Squash half of her work", { "a.ts": source({ 10: "hers" }) })
      commit(his, "Follow up", { "a.ts": source({ 10: "improved" }), "b.ts": source({ 10: "earlier", 90: "other" }) })
      git(his, "push")
      write(his, { "a.ts": source({ 10: "his" }), "b.ts": source({ 10: "his", 90: "other" }) })
      expect(await overlapsOf(paul, his)).toEqual(["marie b.ts 10-10"])
      git(hers, "fetch")
      expect((await look(marie, hers)).changed).toBe(1)
    })

    test("with a base that this clone lacks it says only that the file is shared, and more after a fetch", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const project = sharedProject("api", FILES)
      const [his, hers] = [project(), project()]
      const top = { 1: "a\nlonger\ntop" }
      commit(hers, "Lengthen", { "a.ts": source(top), "b.ts": source(top) })
      git(hers, "push")
      write(hers, { "a.ts": source({ ...top, 50: "hers" }), "b.ts": source({ ...top, 48: "hers" }) })
      write(his, { "a.ts": source({ 50: "his" }), "b.ts": source({ 50: "his" }) })
      expect(await overlapsOf(marie, hers)).toEqual([])
      expect(await overlapsOf(paul, his)).toEqual(["marie a.ts shared", "marie b.ts shared"])
      expect(await overlapsOf(marie, hers)).toEqual(["paul a.ts 52-52", "paul b.ts shared"])
      git(his, "fetch")
      expect(await overlapsOf(paul, his)).toEqual(["marie a.ts 50-50", "marie b.ts shared"])
    })

    test("a branch that builds on another conflicts with it only where both have moved on", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [his, hers] = [clone(), clone()]
      commit(hers, "Her work", { "a.ts": source({ 10: "hers" }), "new.ts": "hers\n" })
      git(his, "pull", hers)
      write(his, { "a.ts": source({ 10: "his", 30: "his" }), "new.ts": "his\n" })
      edit(hers, "a.ts", { 10: "hers", 30: "hers" })
      await look(paul, his)
      expect(await overlapsOf(marie, hers)).toEqual(["paul a.ts 30-30", "paul new.ts shared"])
      expect(await overlapsOf(paul, his)).toEqual(["marie a.ts 30-30", "marie new.ts shared"])
    })

    test("a checkout with too many changes has a partial footprint, which keeps the files that others have", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [his, hers] = [clone(), clone()]
      write(hers, Object.fromEntries(Array.from({ length: MAX_FOOTPRINT_FILES }, (_, file) => [`0/${file}`, "x\n"])))
      edit(hers, "b.ts", { 1: "hers" })
      edit(his, "b.ts", { 1: "his" })
      expect(partialFootprints(await look(marie, hers))).toEqual([expect.stringMatching(/^This checkout .* partial/)])
      expect(await overlapsOf(paul, his)).toEqual(["marie b.ts 1-1"])
      expect(partialFootprints(await look(paul, his))).toEqual([expect.stringMatching(/marie's .* partial/)])
    })
  },
  ["embedded"],
)
