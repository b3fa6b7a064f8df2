import { readFileSync } from "node:fs"
import { join } from "node:path"
import { previewCode } from "@crosstalk/client"
import { expect, test } from "vitest"
import { prepare, submit } from "../../packages/client/src/messages/submit.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"
import { headOf, status, TOKEN, treeOf, withAnaAndBen } from "./support.ts"

withAnaAndBen((pair) => {
  /** Ben has taken Ana's commit and draft, and has private edits in his own checkout. */
  async function taken(draft = "draft\n") {
    const { ana, ben } = await pair()
    const clone = sharedProject()
    const [hers, his] = [clone(), clone()]
    commit(hers, "Begin", { "begun.js": "1" })
    write(hers, { "draft.js": draft })
    write(his, { "private.js": "1" })
    const { id } = await ana.handOff(hers, { override: async () => true })
    return { ana, ben, clone, hers, his, id, worktree: (await ben.take(his, id)).worktree }
  }

  test.each(["the worktree", "the main checkout", "outside", "another repository"])(
    "done, answered from %s, carries the worktree's work on its renamed branch",
    async (from) => {
      const { ana, ben, clone, hers, his, id, worktree } = await taken()
      git(worktree, "checkout", "-b", "better-name")
      commit(worktree, "Finish", { "finished.js": "1" })
      write(worktree, { "notes.md": "1" })
      const folder = { "the worktree": worktree, "the main checkout": his, outside: scratchFolder("x") }[from]
      const here = folder ?? sharedProject("blog")()
      expect(await previewCode(here, { done: id }, ben.person.home)).toEqual({
        folder: worktree,
        files: ["draft.js", "finished.js", "notes.md"],
      })
      const done = await ben.done(here, id)
      expect(done.slices[0].summary).toBe("3 files, +3 -0")

      const back = await ana.take(hers, id)
      expect(back).toMatchObject({ id: done.id, purpose: "returned", builtBefore: false })
      expect([headOf(back.worktree), status(back.worktree)]).toEqual([headOf(worktree), "?? notes.md"])
      expect(await ana.take(hers, done.id)).toMatchObject({ worktree: back.worktree, builtBefore: true })
      expect(headOf((await ana.take(clone(), done.id)).worktree)).toBe(headOf(worktree))
      expect([await ana.stateOf(id), status(hers)]).toEqual(["done", "?? draft.js"])
    },
  )

  test.each([
    ["noDiff", { noDiff: true }, []],
    ["a file", { slices: [{ kind: "file", path: "app.js" }] }, ["file"]],
    ["no slices", { slices: [] }, ["diff", "commits"]],
    ["a diff", { slices: [{ kind: "diff" }] }, ["diff", "commits"]],
  ])("done with %s", async (_, reply, kinds) => {
    const { ana, ben, his, id, worktree } = await taken()
    write(worktree, { "made.js": "1" })
    const done = await ben.done(his, id, reply)
    expect(done.slices.map(({ kind }) => kind)).toEqual(kinds)
    if (kinds[0]) expect(await ana.slice(done.id)).not.toContain("private.js")
  })

  test("a folder that is named is sent instead", async () => {
    const { ana, ben, hers, his, id, worktree } = await taken()
    await ben.done(worktree, id, { folder: his })
    expect(status((await ana.take(hers, id)).worktree)).toBe("?? private.js")
  })

  test("an untouched worktree, or none, sends no code, and both sides can tell", async () => {
    const { ana, ben, hers, his, id } = await taken()
    expect((await ben.done(his, id)).slices).toEqual([])
    await expect(ana.take(hers, id)).rejects.toThrow("no code came back")
    const second = await ana.handOff(hers)
    await ben.person.account.messages.answer({ messageId: second.id, outcome: "accept", consent: async () => {} })
    expect((await ben.done(his, second.id)).slices).toEqual([])
    expect(await (await ana.person.session()).use("read")).toContain("No code came back")
  })

  test("a removed worktree's commits come back, but not from a checkout that may hold other work", async () => {
    const { ana, ben, hers, his, id, worktree } = await taken()
    const head = commit(worktree, "Finish", {})
    git(his, "worktree", "remove", worktree)
    git(his, "checkout", `handoff/${id}`)
    await expect(ben.done(his, id)).rejects.toThrow("may hold other work")
    git(his, "checkout", "main")
    await ben.done(scratchFolder("outside"), id)
    const back = (await ana.take(hers, id)).worktree
    expect([headOf(back), status(back)]).toEqual([head, ""])
  })

  test("what Ana sent comes back whole: a token that she agreed to, and a file that Ben ignores", async () => {
    const { ana, ben, hers, his, id, worktree } = await taken(TOKEN)
    write(worktree, { "made.js": "1" })
    await ben.done(his, id)
    write(his, { ".git/info/exclude": "draft.js" })
    const second = await ana.handOff(hers, { override: async () => true })
    write((await ben.take(his, second.id)).worktree, { "made.js": "1" })
    await ben.done(his, second.id)
    expect(readFileSync(join((await ana.take(hers, second.id)).worktree, "draft.js"), "utf8")).toBe(TOKEN)
  })

  test("a review builds a handoff or a message, one's own too, and accepts nothing", async () => {
    const { ana, ben } = await pair()
    const clone = sharedProject()
    const [hers, his] = [clone(), clone()]
    commit(hers, "Newer", { "newer.js": "1" })
    git(hers, "push")
    write(hers, { "new.js": "1" })
    const [diff, handoff] = [await ana.sendDiff(hers), await ana.handOff(hers)]
    await expect(ben.take(his, diff.id)).rejects.toThrow(`take ${diff.id} --review`)
    for (const { id } of [diff, handoff]) {
      for (const built of [await ben.take(his, id, { review: true }), await ana.take(hers, id, { review: true })])
        expect([headOf(built.worktree), status(built.worktree), built.accept]).toEqual([
          headOf(hers),
          "?? new.js",
          undefined,
        ])
    }
    expect(await ana.stateOf(handoff.id)).toBe("open")
    expect(await ben.take(his, handoff.id)).toMatchObject({ builtBefore: false, accept: "stored" })
    await expect(ben.take(sharedProject("blog")(), diff.id, { review: true })).rejects.toThrow("another repository")
    await expect(ben.take(his, (await ana.person.send("ben", "hi")).id, { review: true })).rejects.toThrow("no code")
  })

  test("a diff from before the first commit can be reviewed", async () => {
    const { ana, ben } = await pair()
    const hers = repository("api")
    write(hers, { "first.js": "1" })
    const { worktree } = await ben.take(repository("api"), (await ana.sendDiff(hers)).id, { review: true })
    expect(status(worktree)).toBe("?? first.js")
  })

  test("a diff and a handoff in the form of 0.1.0 are built", async () => {
    const { ana, ben } = await pair()
    const clone = sharedProject()
    const hers = clone()
    const base = headOf(hers)
    const head = commit(hers, "Mine", { "mine.js": "1\n" })
    git(hers, "bundle", "create", ".git/commits", "HEAD", "--not", base)
    const slice = (kind, label, data) => ({ kind, label, summary: "", data, passages: [] })
    const diff = slice("diff", `against main (${base.slice(0, 10)})`, Buffer.from(`${git(hers, "diff", base)}\n`))
    const commits = slice("commits", "unpushed commits", readFileSync(join(hers, ".git/commits")))
    const { parts } = ana.person.again(hers)
    await parts.connection.connect()
    const to = { people: [parts.contacts.sealable(ben.person.id)], address: "ben" }
    const send = async (kind, handoff, attachments) =>
      (
        await submit(
          parts,
          await prepare(parts, { kind, intent: "question", to, content: { text: "x", handoff }, attachments }),
          undefined,
        )
      ).id
    const review = await ben.take(clone(), await send("message", undefined, [diff]), { review: true })
    expect(status(review.worktree)).toBe("?? mine.js")
    const { worktree } = await ben.take(clone(), await send("handoff", { base, head, diff: 0 }, [diff, commits]))
    expect([headOf(worktree), treeOf(worktree)]).toEqual([head, treeOf(hers)])
  })
})
