import { join } from "node:path"
import { expect, test } from "vitest"
import { BUILT } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import { PNG } from "../support/png.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git, scratchFolder } from "../support/scratch.ts"
import { ANSWER, type Desk, HANDOFF, openOffice, readsOnNotice, SEND } from "./support/office.ts"

const { paul, invited } = openOffice()

const diffOf = async (desk: Desk, id: string) => atob((await desk.json<{ base64: string }>("slice", id)).base64)

test("a session that enters a worktree sends that work, and not its main checkout's edits", async () => {
  const ana = await invited("Ana", sharedProject()())
  write(ana.cwd, { "private.txt": "private\n" })
  const { claude, model } = await ana.openClaude({
    permissionMode: "acceptEdits",
    allowedTools: ["EnterWorktree", HANDOFF],
  })
  await claude.prompt("add the retry in a worktree")
  await model.hears()
  model.calls("EnterWorktree", { name: "retry" })
  await model.hears()
  const worktree = join(ana.cwd, ".claude", "worktrees", "retry")
  const branch = git(worktree, "branch", "--show-current")
  model.calls("Write", { file_path: join(worktree, "retry.js"), content: "work\n" })
  await model.hears()
  model.calls(HANDOFF, { to: "paul", goal: "finish it", slices: [] })
  const sent = await model.hears()
  expect(sent).toContain(`From ${worktree}, on the branch ${branch}: retry.js`)
  expect(await diffOf(paul, idIn(sent))).not.toContain("private")
  await expect.poll(async () => JSON.stringify(await paul.json("peers"))).toContain(`"branch":"${branch}"`)
})

test("work that is taken and edited by absolute path comes back, and private edits do not", async () => {
  const clone = sharedProject()
  const ben = await invited("Ben", clone())
  const chloe = await invited("Chloe", clone(), ben)
  commit(chloe.cwd, "Add the retry", { "retry.js": "retry()\n" })
  const { id } = await chloe.json("handoff", "ben", "finish it")
  write(ben.cwd, { "private.txt": "private\n" })
  const { claude, model } = await ben.openClaude({ allowedTools: ["Bash", "Read", "Write", HANDOFF, ANSWER] })
  await readsOnNotice(model)
  model.says("Chloe offers the retry.")
  await claude.sees("Chloe offers the retry.")

  await claude.prompt("take it")
  await model.hears()
  model.calls("Bash", { command: `node "${BUILT[1]}" take ${id} --yes` })
  await claude.answer("Enter")
  await model.hears()
  const worktree = `${ben.cwd}-${id.slice(0, 8)}`
  model.calls("Write", { file_path: join(worktree, "retry.test.js"), content: "tested\n" })
  await model.hears()
  model.calls(HANDOFF, { to: "chloe", goal: "here it is" })
  expect(await model.hears()).toContain(`has lately edited ${worktree}. Pass folder`)
  model.calls("Bash", { command: `node "${BUILT[1]}" handoff chloe "here it is"` })
  expect(await model.hears()).toContain("Pass --folder")
  await chloe.tell(ben, "any news?", "blocking")
  model.calls("Read", { file_path: join(worktree, "retry.js") })
  await readsOnNotice(model)
  model.calls(ANSWER, { message_id: id, outcome: "done" })
  await claude.sees(new RegExp(`From ${worktree}, on the branch handoff/${id}: .*retry.test.js`))
  await claude.answer("Enter")
  const done = idIn(await model.hears())

  const back = await chloe.json("take", done)
  expect(git(back.worktree, "status", "--porcelain")).toBe("?? retry.test.js")
})

test("a screenshot goes after a yes that names it, and reaches the other model as an image", async () => {
  const dan = await invited("Dan")
  const eve = await invited("Eve", undefined, dan)
  const path = join(scratchFolder("Desktop"), "shot.png")
  write(join(path, ".."), { "shot.png": PNG })
  const [his, hers] = [await dan.openClaude({ allowedTools: [SEND] }), await eve.openClaude()]
  expect((await dan.run(["send", "eve", "look", "--file", path, "--yes"])).stderr).toContain("the user's own yes")
  await his.claude.prompt("show Eve")
  await his.model.hears()
  his.model.calls(SEND, { to: "eve", text: "look", slices: [{ kind: "file", path }] })
  await his.claude.sees(`Send ${path}`)
  await his.claude.choose("Accept")

  hers.model.calls("mcp__plugin_crosstalk_crosstalk__crosstalk_read_slice", {
    message_id: idIn(await readsOnNotice(hers.model)),
  })
  await hers.model.hears()
  expect(JSON.stringify(hers.model.turns.at(-1))).toContain('"media_type":"image/png"')
})
