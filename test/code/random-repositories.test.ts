import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { Refused } from "@crosstalk/protocol"
import fc from "fast-check"
import { expect, test } from "vitest"
import { commit, sharedProject, write } from "../support/project.ts"
import { git, scratchFolder } from "../support/scratch.ts"
import { cloneOf, forkOf, headOf, numbered, remoteOf, treeOf, withAnaAndBen } from "./support.ts"

const RUNS = 20
/** Some are the folders of others, so that files and folders take each other's place. */
const path = fc.constantFrom("a.js", "lib", "lib/b.js", "lib/b.js/c", "é f.txt", "HEAD", "-n", 'q"\t', "data.bin")
const edit = fc.record({
  kind: fc.constantFrom("text", "text", "crlf", "binary", "rename", "rename", "mode", "link", "delete", "empty"),
  path,
  to: path,
  salt: fc.nat(29),
})
const edits = fc.array(edit, { minLength: 1, maxLength: 4 })
const story = fc.record({
  sender: fc.constantFrom("clone", "worktree", "fork", "shallow", "shallow fork"),
  receiver: fc.constantFrom("clone", "fork", "shallow"),
  steps: fc.array(fc.record({ kind: fc.constantFrom("commit", "commit", "push", "merge", "detach"), edits }), {
    minLength: 1,
    maxLength: 5,
    size: "max",
  }),
  branchDeleted: fc.constantFrom("never", "before", "after"),
  uncommitted: fc.array(edit, { maxLength: 4 }),
  returned: fc.option(edits, { freq: 2 }),
})

function statOf(file: string) {
  try {
    return lstatSync(file)
  } catch {
    return undefined
  }
}

function apply(folder: string, changes) {
  for (const { kind, path, to, salt } of changes) {
    const file = join(folder, path)
    const clear = (name: string) => {
      for (let above = dirname(name); above !== "."; above = dirname(above))
        if (statOf(join(folder, above))?.isDirectory() === false) rmSync(join(folder, above))
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      rmSync(join(folder, name), { recursive: true, force: true })
    }
    if (kind === "mode") {
      if (statOf(file)?.isFile()) chmodSync(file, 0o755)
    } else if (kind === "rename") {
      if (!statOf(file)?.isFile()) continue
      renameSync(file, join(folder, "moving"))
      clear(to)
      renameSync(join(folder, "moving"), join(folder, to))
    } else {
      clear(path)
      const text = numbered(30).replace(`line ${salt}\n`, "changed\n")
      const content = { text, crlf: text.replaceAll("\n", "\r\n").trimEnd(), binary: `\0${text}`, empty: "" }[kind]
      if (content !== undefined) write(folder, { [path]: content })
      if (kind === "link") symlinkSync(`nowhere-${salt}`, file)
    }
  }
}

withAnaAndBen((pair) => {
  test("take rebuilds the sender's tree and commits exactly, there and back, or the send was refused", async () => {
    const { ana, ben } = await pair()
    const first = sharedProject("api", { "a.js": numbered(30), "lib/b.js": numbered(30, "b"), "data.bin": "\0\x01" })()
    commit(first, "Second", { HEAD: numbered(30) })
    git(first, "push")
    let [built, refused] = [0, 0]

    const check = async ({ sender, receiver, steps, branchDeleted, uncommitted, returned }) => {
      const team = forkOf(remoteOf(first), "api")
      const checkout = (kind: string, name: string) => {
        const own = kind.includes("fork") ? forkOf(team, name) : team
        const folder = cloneOf(own, ...(kind.includes("shallow") ? ["--depth=1", "--no-single-branch"] : []))
        if (own !== team) git(folder, "remote", "add", "-f", "upstream", `file://${team}`)
        return { folder, own }
      }
      const { folder: main, own } = checkout(sender, "anas-api")
      const hers = sender === "worktree" ? join(scratchFolder("trees"), "topic") : main
      git(main, ...(sender === "worktree" ? ["worktree", "add", "-b", "topic", hers] : ["checkout", "-b", "topic"]))
      if (hers !== main) write(main, { "private.js": "1" })
      const early = receiver === "shallow" ? undefined : checkout(receiver, "bens-api")

      let colleague: string
      for (const [index, step] of steps.entries()) {
        apply(hers, step.edits)
        commit(hers, `Step ${index}`, {}, "--allow-empty")
        if (step.kind === "push") git(hers, "push", "-u", "origin", "HEAD:refs/heads/topic")
        if (step.kind === "detach") git(hers, "checkout", "--detach")
        if (step.kind === "merge") {
          colleague ??= cloneOf(team)
          commit(colleague, `Theirs ${index}`, { [`theirs-${index}.js`]: `${index}` })
          git(colleague, "push")
          const remote = own === team ? "origin" : "upstream"
          git(hers, "fetch", remote)
          git(hers, "merge", "--no-edit", "--no-ff", `refs/remotes/${remote}/main`)
        }
      }
      apply(hers, uncommitted)
      const deleteBranch = () => git(own, "update-ref", "-d", "refs/heads/topic") + git(own, "gc", "--prune=now")
      if (branchDeleted === "before") deleteBranch()
      const sent = await ana
        .handOff(hers)
        .catch((error) => (error instanceof Refused ? undefined : Promise.reject(error)))
      if (!sent) return void refused++
      if (branchDeleted === "after") deleteBranch()

      const his = early?.folder ?? cloneOf(team, "--depth=1")
      const { worktree } = await ben.take(his, sent.id)
      const state = (folder: string) => [headOf(folder), treeOf(folder)]
      expect(state(worktree)).toEqual(state(hers))
      git(his, "fsck", "--connectivity-only")
      built++
      if (!returned) return
      commit(worktree, "Carry on", { "bens.js": "1" })
      apply(worktree, returned)
      await ben.done(his, sent.id)
      expect(state((await ana.take(hers, sent.id)).worktree)).toEqual(state(worktree))
    }
    await fc.assert(fc.asyncProperty(story, check), { seed: 13, numRuns: RUNS, endOnFailure: true })
    expect(built + refused).toBe(RUNS)
    expect(built).toBeGreaterThan(0.9 * RUNS)
  }, 600_000)
})
