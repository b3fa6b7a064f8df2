import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, expect, onTestFinished, test } from "vitest"
import { BUILT, stopAll } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import { readyDatabase } from "../support/relay.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"
import type { HostId } from "./support/release.ts"
import { PATIENCE_MS, type Seat, Workplace } from "./support/workplace.ts"

afterAll(stopAll)

const origin = repository("api")
writeFileSync(join(origin, "orders.sql"), "create table orders ();\n")
git(origin, "add", ".")
git(origin, "commit", "-m", "Add orders")

function workplace(host: HostId): [Workplace, Seat] {
  const clone = scratchFolder("api")
  git(clone, "clone", origin, ".")
  const place = new Workplace(host, [clone])
  onTestFinished(() => place.close())
  return [place, place.seats[0] as Seat]
}

test("Paul's Claude Code asks Marie's Codex, and she hands the work to Li's OpenCode", {
  timeout: 5 * PATIENCE_MS,
}, async () => {
  const [[paul, claude], [marie, codex], [li, opencode]] = [
    workplace("claude"),
    workplace("codex"),
    workplace("opencode"),
  ]
  await paul.joinWithPlugin((await paul.relay(readyDatabase())).link, "Paul")
  await marie.joinWithPlugin(await paul.invite(), "Marie")
  await li.joinWithPlugin(await marie.invite(), "Li")
  await Promise.all([paul, marie, li].map((place) => place.open()))
  const sessions = async (place: Workplace) =>
    (await place.json<{ sessions: { host: string; wakeable: boolean }[] }[]>("peers")).flatMap((peer) => peer.sessions)
  const wakeable = async (place: Workplace) =>
    (await sessions(place)).flatMap((each) => (each.wakeable ? each.host : []))
  await expect.poll(() => wakeable(paul), { timeout: PATIENCE_MS }).toEqual(["Codex"])
  await expect.poll(() => wakeable(marie), { timeout: PATIENCE_MS }).toContain("OpenCode")

  await claude.prompts("ask marie who adds the index")
  claude.calls("ask", { to: "marie", text: "Who adds the index on orders?" })
  await paul.driver.allowTool(claude.terminal)

  expect(await codex.hears()).toContain("1 message from paul")
  codex.calls("read")
  const question = await codex.hears()
  expect(question).toContain("Who adds the index on orders?")
  codex.calls("answer", { message_id: idIn(question), text: "Li will, from my draft." })
  // One yes: Codex does not ask again.
  await marie.driver.answer?.(codex.terminal, true)
  await codex.hears()
  codex.says("I have answered Paul.")
  expect(await claude.hears()).toContain("Li will, from my draft.")
  claude.says("Li will.")

  writeFileSync(join(codex.folder, "index.sql"), "create index on orders (id);\n")
  await codex.terminal.sees("I have answered Paul.")
  await codex.prompts("hand this to li")
  codex.calls("handoff", { to: "li", goal: "Finish the index on orders" })
  await marie.driver.allowTool(codex.terminal)
  await codex.hears()

  expect(await opencode.hears()).toContain("1 message from marie")
  opencode.calls("read")
  const handoff = await opencode.hears()
  expect(handoff).toContain("Finish the index on orders")
  opencode.runs(`${BUILT.join(" ")} take ${idIn(handoff)} --yes --json`)
  await li.driver.answer?.(opencode.terminal, true)
  const worktree = /"worktree": ?"(.+?)"/.exec(await opencode.hears())?.[1] ?? ""
  expect(readFileSync(join(worktree, "index.sql"), "utf8")).toBe("create index on orders (id);\n")
  expect(existsSync(join(opencode.folder, "index.sql"))).toBe(false)
})
