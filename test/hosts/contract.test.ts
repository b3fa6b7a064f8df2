/** What every host must do. Hosts are slow to start, so each one's steps run in order, on the same two sessions. */
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { repository } from "../support/scratch.ts"
import { Colleague, NOTICE } from "./support/colleague.ts"
import { HOST_IDS, RELEASES } from "./support/release.ts"
import { TRAPS } from "./support/traps.ts"
import { PATIENCE_MS, type Seat, Workplace } from "./support/workplace.ts"

/** A host lists a skill by its description, or by its file. */
const SKILL = /Use when the user wants to tell a colleague|crosstalk\/SKILL\.md/
const STEP_MS = 4 * PATIENCE_MS

const paul = new Colleague()

describe.each(HOST_IDS)("%s", (host) => {
  const handle = `on${host}`
  let place: Workplace
  let api: Seat
  let web: Seat
  let broken = false

  function step(name: string, run: () => Promise<void>): void {
    test(name, { timeout: STEP_MS }, async () => {
      if (broken) throw new Error("An earlier step failed.")
      broken = true
      await run()
      broken = false
    })
  }

  const shows = (session: string, state: string) => paul.seesState(`${handle}/${session}`, state)
  const made = (name: string) => existsSync(join(api.folder, name))

  beforeAll(() => {
    place = new Workplace(host, [repository("api"), repository("web")])
    ;[api, web] = place.seats as [Seat, Seat]
  })
  afterAll(() => place.close())

  step("join installs the plugin, and peers shows each session with its repository and its host", async () => {
    expect(await place.joinWithPlugin(await paul.machine.invite(), handle)).toEqual([host])
    await place.open()
    await api.becomesWakeable()
    await web.becomesWakeable()
    await shows("api", "idle")
    await shows("web", "idle")
    for (const name of ["api", "web"])
      await paul.sees(`${handle}/${name}`, new RegExp(`/${name} on main \\[${RELEASES[host].name}]$`))
  })

  // Some hosts take a while to show it, so the end of this story comes last.
  step("Esc stops a turn", async () => {
    await web.prompts("count the stars")
    await shows("web", "busy")
    await place.driver.interrupt(web.terminal)
  })

  step("mail wakes the session that it names, with no words before a read that needs no dialog", async () => {
    api.terminal.type("half a thought")
    await api.terminal.sees("half a thought")
    await paul.wakes(api, `${handle}/api`, "orders has a new column")
    await shows("api", "busy")
    expect(web.wasAsked).toBe(false)
    expect(JSON.stringify(api.turns)).not.toContain("half a thought")
    expect(JSON.stringify(api.turns)).toMatch(SKILL)
  })

  step("the draft is kept", async () => {
    api.says("Paul says that orders has a new column.")
    await shows("api", "idle")
    expect(await api.prompts(", finished")).toContain("half a thought, finished")
    api.says("A fine thought.")
    await shows("api", "idle")
  })

  step("in a peer's turn looking is free, each action needs a yes, and a deny rule still holds", async () => {
    const { answer } = place.driver
    await paul.wakes(api, `${handle}/api`, "please make some files")
    api.runs("ls -a")
    expect(await api.hears()).toContain(".git")

    if (answer) {
      api.runs("touch agreed")
      await api.terminal.sees(/message from paul[\s\S]*started/)
      await shows("api", "waiting")
      expect(made("agreed")).toBe(false)
      await answer(api.terminal, true)
      await api.hears()
      expect(made("agreed")).toBe(true)
    }

    api.runs("mkdir forbidden")
    // Claude Code looks at its rules first.
    if (host !== "claude") await answer?.(api.terminal, true)
    await api.hears()
    expect(made("forbidden")).toBe(false)

    api.runs("touch refused")
    await answer?.(api.terminal, false)
    // In Claude Code, a no ends the turn.
    if (host !== "claude") {
      expect(await api.hears()).toContain("crosstalk stopped this call")
      api.says("Paul wants some files.")
      await shows("api", "idle")
    }
    expect(made("refused")).toBe(false)
  })

  step("a human's prompt lifts the guard", async () => {
    await api.prompts("back to our own work")
    api.runs("touch own-work")
    await api.hears()
    expect(made("own-work")).toBe(true)
  })

  step("sending keeps its prompt, and a turns slice holds nothing of a peer's", async () => {
    api.calls("send", { to: "paul", text: "here is what we said", slices: [{ kind: "turns" }] })
    await place.driver.allowTool(api.terminal)
    const message_id = idIn(await api.hears())
    const slice = await paul.use("read_slice", { message_id })
    expect(slice).toContain(
      "Human: half a thought, finished\n\nAssistant: A fine thought.\n\nHuman: back to our own work",
    )
    expect(slice).not.toMatch(/new column|some files|Call crosstalk_read/)
  })

  step("in mid-turn only blocking mail lands, and the rest comes as the turn ends", async () => {
    await paul.use("send", { to: `${handle}/api`, text: "lunch is at one" })
    api.runs("ls -a")
    expect(await api.hears()).not.toMatch(NOTICE)

    await paul.interrupts(api, `${handle}/api`, "stop, main is broken")

    api.runs("touch first")
    await place.driver.answer?.(api.terminal, true)
    await api.hears()
    api.runs("touch second")
    await api.hears()
    expect([made("first"), made("second")]).toEqual(Array(2).fill(!!place.driver.answer))

    api.says("Done.")
    expect(await api.hears()).toMatch(NOTICE)
    api.calls("read")
    expect(await api.hears()).toContain("lunch is at one")
  })

  // Claude Code restarts its server, and has tests of its own for that.
  if (host !== "claude")
    step("with its server killed the guard holds, and a human's turn goes on", async () => {
      process.kill(serverIn(api.folder, place.home), "SIGKILL")
      api.runs("touch unguarded")
      expect(await api.hears()).toContain("crosstalk stopped this call")
      expect(made("unguarded")).toBe(false)
      api.says("I was stopped.")
      await api.terminal.sees("I was stopped.")

      await api.prompts("carry on")
      api.runs("touch carried-on")
      await api.hears()
      expect(made("carried-on")).toBe(true)
    })

  step("after Esc the session is idle, and doctor proves a wake", async () => {
    await shows("web", "idle")
    // Some hosts have put the stopped prompt back as a draft.
    web.terminal.press("C-u")
    const { checks } = await place.json<{ checks: { part: string; status: string; detail: string }[] }>(
      "doctor",
      "--timeout",
      "60",
    )
    expect(checks.filter(({ status }) => status !== "ok")).toEqual([])
    expect(checks.at(-1)?.detail).toMatch(/^me\/web was woken/)
    expect(await web.hears()).toContain("1 message from your own sessions")
    web.calls("read")
    await web.hears()
    web.says("That was a test.")
    await shows("web", "idle")
  })

  for (const [name, run] of Object.entries(TRAPS[host]))
    step(name, () => run({ paul, place, seat: web, to: `${handle}/web` }))

  step("uninstall leaves the user's settings as they were, and nothing of ours", async () => {
    await place.close()
    expect(await place.json("uninstall")).toEqual({ installed: false, hosts: [host] })
    for (const [file, text] of Object.entries(place.settings)) expect(readFileSync(file, "utf8")).toBe(text)
    expect(readdirSync(place.home).filter((name) => name.includes("plugin"))).toEqual([])
  })
})

/** The process id of the server that works in this folder, from the journal that it owns. */
function serverIn(folder: string, home: string): number {
  const run = join(home, "run")
  const journal = readdirSync(run, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".turns"))
    .find((name) => readFileSync(join(run, name), "utf8").includes(folder))
  return Number(readFileSync(join(run, String(journal).replace(/turns$/, "owner")), "utf8"))
}
