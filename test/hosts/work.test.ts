import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { BUILT } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git } from "../support/scratch.ts"
import { ANSWER, ASK, type Desk, HANDOFF, openOffice, readsOnNotice } from "./support/office.ts"

const QUESTION = "which port does staging use?"

const { paul, invited } = openOffice()

/** Paul's Claude asks, and theirs wakes and reads the question. */
async function askedByPaul(peer: Desk) {
  const theirs = await peer.openClaude()
  const his = await paul.openClaude({ allowedTools: [ASK] })
  await paul.sees(peer, "idle")
  await his.claude.prompt("ask about staging")
  await his.model.hears()
  his.model.calls(ASK, { to: peer.handle, text: QUESTION })
  const question = await readsOnNotice(theirs.model)
  expect(question).toContain(QUESTION)
  return { his, theirs, id: idIn(question) }
}

test("an ask returns early while Marie is at lunch, and her later yes wakes Paul with the answer", async () => {
  const marie = await invited("Marie")
  const { his, theirs: hers, id } = await askedByPaul(marie)

  hers.model.calls(ANSWER, { message_id: id, text: "8443" })
  const unanswered = await his.model.hears()
  expect(unanswered).toContain(`No answer yet to id=${id} from marie: their session is waiting at a dialog`)
  expect(unanswered).toMatch(/Their local time is .*\d:\d\d/)
  his.model.says("Marie is away.")
  await marie.sees(paul, "idle")

  await hers.claude.answer("Enter")
  expect(await readsOnNotice(his.model)).toMatch(/which port does staging use\?[\s\S]*They write:[\s\S]*\n8443\n/)
})

test("a handoff's diff applies, accepting it takes a yes, and `crosstalk take` builds it", async () => {
  const clone = sharedProject()
  const ben = await invited("Ben", clone())
  const chloe = await invited("Chloe", clone(), ben)
  const head = commit(ben.cwd, "Add the retry", { "retry.js": "retry()\n" })
  write(ben.cwd, { "app.js": "one\n2\nthree\n" })
  const hers = await chloe.openClaude({ allowedTools: [ANSWER, "Bash"] })
  const his = await ben.openClaude({ allowedTools: [HANDOFF] })

  await his.claude.prompt("hand this to Chloe")
  await his.model.hears()
  his.model.calls(HANDOFF, { to: "chloe", goal: "finish the retry logic", left: "tests" })
  const id = idIn(await his.model.hears())
  his.model.says("I offered it.")
  expect(await readsOnNotice(hers.model)).toContain("Its diff applies cleanly, to its base and to your HEAD.")
  hers.model.says("Ben offers you the retry logic.")
  await hers.claude.sees("Ben offers you the retry logic.")

  await hers.claude.prompt("look into it")
  await hers.model.hears()
  hers.model.calls(ANSWER, { message_id: id, outcome: "accept" })
  await hers.claude.sees('Accept this handoff from ben? They wrote: "finish the retry logic"')
  await hers.claude.sees("❯ Decline")
  await hers.claude.answer("Enter")
  expect(await hers.model.hears()).toContain("Not accepted")
  expect(await ben.json("read", "--open")).toMatchObject([{ id, state: "open" }])

  hers.model.calls(ANSWER, { message_id: id, outcome: "accept" })
  await hers.claude.answer("Up")
  await hers.claude.sees("❯ Accept")
  await hers.claude.answer("Enter")
  await hers.model.hears()
  expect(await readsOnNotice(his.model)).toContain(`outcome=accept reply_to=${id}`)

  hers.model.calls("Bash", { command: `node "${BUILT[1]}" take ${id} --yes` })
  await hers.claude.sees("This crosstalk command gives consent in your name.")
  expect(git(chloe.cwd, "branch", "--list", "handoff/*")).toBe("")
  await hers.claude.answer("Enter")
  expect(await hers.model.hears()).toContain(`Built on the branch handoff/${id}`)
  const worktree = `${chloe.cwd}-${id.slice(0, 8)}`
  expect(git(worktree, "rev-parse", "HEAD")).toBe(head)
  expect(readFileSync(join(worktree, "app.js"), "utf8")).toBe("one\n2\nthree\n")
  expect(git(chloe.cwd, "status", "--porcelain", "--branch")).toBe("## main...origin/main")
})

test("the next prompt shows one line on what was read while its human was away", async () => {
  const dan = await invited("Dan")
  const { claude, model } = await dan.openClaude()
  await paul.tell(dan, "lunch is here")
  await readsOnNotice(model)
  model.says("Lunch, says Paul.")
  await claude.sees("Lunch, says Paul.")
  expect(claude.screen()).not.toContain("While you were away")

  await claude.prompt("I am back")
  await claude.sees("While you were away, your agent read 1 message from paul.")
})
