import { expect, test } from "vitest"
import { commit, sharedProject, write } from "../support/project.ts"
import { git } from "../support/scratch.ts"
import { cloneOf, headOf, remoteOf, status, withAnaAndBen } from "./support.ts"

withAnaAndBen((pair) => {
  test("a diff against an unpushed commit brings the commits up to it, as its last slice", async () => {
    const { ana, ben } = await pair()
    const hers = sharedProject()()
    const first = commit(hers, "First", { "first.js": "1" })
    commit(hers, "Second", { "second.js": "2" })
    write(hers, { "new.js": "3" })
    const slices = [{ kind: "diff" }, { kind: "file", path: "app.js" }] as const
    const sent = await ana.person.again(hers).send("ben", "look", { slices: [...slices] })
    expect(sent.slices.map(({ summary }) => summary)).toEqual(["1 file, +1 -0", "3 lines", "2 commits"])
    const review = async ({ id }) => (await ben.take(cloneOf(remoteOf(hers)), id, { review: true })).worktree
    const [atHead, earlier] = [await review(sent), await review(await ana.sendDiff(hers, "HEAD~"))]
    expect([headOf(atHead), status(atHead)]).toEqual([headOf(hers), "?? new.js"])
    expect([headOf(earlier), status(earlier)]).toEqual([first, "?? new.js\n?? second.js"])
  })

  test("a shallow clone fetches a diff's base by its id", async () => {
    const { ana, ben } = await pair()
    const clone = sharedProject()
    const [hers, third] = [clone(), clone()]
    commit(third, "Later", { "later.js": "1" })
    git(third, "push")
    write(hers, { "new.js": "1" })
    const { worktree } = await ben.take(cloneOf(remoteOf(hers), "--depth=1"), (await ana.sendDiff(hers)).id, {
      review: true,
    })
    expect(headOf(worktree)).toBe(headOf(hers))
  })
})
