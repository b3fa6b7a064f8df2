import { rmSync } from "node:fs"
import { join } from "node:path"
import { FOOTPRINT_TERMS } from "@crosstalk/text/overlaps"
import { expect, test } from "vitest"
import { enterInbox, startInbox } from "../support/inbox.ts"
import { Machine } from "../support/machine.ts"
import type { Person, TestSession } from "../support/person.ts"
import { sharedProject, write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { yes } from "../support/rooms.ts"
import { git, scratchFolder } from "../support/scratch.ts"
import { edit, look, overlapsOf, source } from "./support.ts"

const COOKIE = "src/auth/cookie.ts"
const ROUTINE = ["pnpm-lock.yaml", "CHANGELOG.md", "schema.ts", "authors.txt"]
const clone = sharedProject("api", {
  ...Object.fromEntries([COOKIE, "a.ts", "b.ts", ...ROUTINE].map((path) => [path, source()])),
  ".gitattributes": "schema.ts linguist-generated\nauthors.txt merge=union\n",
})

const sessionIn = (person: Person, folder: string): Promise<TestSession> =>
  person.session({ folder, timing: { overlapRestMs: 0 } })

/** Passes tool boundaries until one has a line for the model. */
async function warningOf(session: TestSession): Promise<{ model?: string; human?: string }> {
  const heard: { model?: string; human?: string } = {}
  const boundary = async (): Promise<string | undefined> => {
    const { hookSpecificOutput, systemMessage } = await session.hook("PostToolBatch")
    return Object.assign(heard, { model: hookSpecificOutput?.additionalContext, human: systemMessage }).model
  }
  await expect.poll(boundary).toBeDefined()
  return heard
}

onEachDatabase(
  (newRelay) => {
    test("both sides are told of a conflict once, and neither is woken or guarded", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [his, hers] = [clone(), clone()]
      const [pauls, maries] = [await sessionIn(paul, his), await sessionIn(marie, hers)]
      edit(hers, COOKIE, { 2: "one\nmore", 41: "hers" })
      await maries.hook("Stop")
      edit(his, COOKIE, { 40: "his", 41: "his", 42: "his" })
      const line = `crosstalk: ${COOKIE} lines 40–42 conflict with marie's unmerged work (just now)`
      expect(await warningOf(pauls)).toEqual({ model: line, human: line })
      expect(await pauls.decides("Bash", { command: "rm -r build" })).toBeUndefined()

      // Her human hears at the end of a turn. A line for her model there would make the turn go on.
      const atStop = async (): Promise<string | undefined> => {
        const { hookSpecificOutput, systemMessage } = await maries.hook("Stop")
        expect(hookSpecificOutput).toBeUndefined()
        return systemMessage
      }
      const herLine = `crosstalk: ${COOKIE} line 42 conflicts with paul's unmerged work (just now)`
      await expect.poll(atStop).toBe(herLine)
      expect(await maries.hook("UserPromptSubmit")).toMatchObject({
        hookSpecificOutput: { additionalContext: herLine },
      })

      // Her session, and any look of his that is under way, could otherwise see only some of these edits.
      await maries.close()
      for (const path of [COOKIE, "a.ts", "b.ts", ...ROUTINE]) edit(his, path, { 7: "his" })
      await pauls.use("peers")
      for (const path of [COOKIE, "a.ts", "b.ts", ...ROUTINE]) edit(hers, path, { 7: "hers", 41: "hers again" })
      await look(marie, hers)
      expect((await warningOf(pauls)).model).toBe(
        "crosstalk: a.ts line 7 and b.ts line 7 conflict with marie's unmerged work (just now)",
      )
      expect(await pauls.use("peers")).toContain("marie: 7 files changed, 7 shared with yours, 7 conflicts")
      expect([...pauls.notices, ...maries.notices]).toEqual([])
    })

    test("a conflict that the human has undone since the last turn is not brought up with their prompt", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [his, hers] = [clone(), clone()]
      for (const path of ["a.ts", "b.ts"]) {
        edit(hers, path, { 1: "hers" })
        edit(his, path, { 1: "his" })
      }
      await look(marie, hers)
      const session = await sessionIn(paul, his)
      await expect.poll(async () => (await session.hook("Stop")).systemMessage).toContain("a.ts line 1 and b.ts")
      git(his, "checkout", "a.ts")
      expect(await session.noticeAt("UserPromptSubmit")).toMatch(/^crosstalk: b.ts line 1 conflicts/)
    })

    test("a footprint that the relay has lost is published again", async () => {
      const relay = await newRelay()
      const { paul } = await relay.paired("paul")
      const folder = clone()
      edit(folder, "a.ts", { 1: "his" })
      await (await sessionIn(paul, folder)).hook("Stop")
      const stored = (): Promise<unknown> => relay.query("select 1 from footprints")
      await expect.poll(stored).toHaveLength(1)
      await relay.stop()
      await relay.query("delete from footprints returning 1")
      await relay.start()
      await expect.poll(stored).toHaveLength(1)
    })

    test("work that was taken from someone is not warned of, and a review has no footprint", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [his, hers] = [clone(), clone()]
      edit(hers, "a.ts", { 1: "hers" })
      await look(marie, hers)
      const { id } = await marie.again(hers).account.messages.handOff({ to: "paul", text: "finish it" })
      const take = async (review: boolean): Promise<string> => {
        const folder = join(scratchFolder("taken"), "api")
        await paul.again(his).account.messages.take(id, { folder, review, consent: yes })
        return folder
      }
      await look(paul, await take(true))
      expect(await overlapsOf(marie, hers)).toEqual([])
      const taken = await take(false)
      edit(taken, "a.ts", { 1: "finished" })
      expect((await look(paul, taken)).overlaps).toMatchObject([{ handle: "marie", conflict: true, warns: false }])
    })

    test("the command lists overlaps and explains footprints once after an upgrade, and the inbox counts them", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const [machine, hers] = [new Machine(undefined, clone()), clone()]
      const odd = "<b>\u001b[2J.ts"
      machine.env.CROSSTALK_HOME = paul.home
      write(hers, { "a.ts": source({ 1: "hers" }), "b.ts": source({ 9: "hers" }), [odd]: "hers\n" })
      write(machine.cwd, { "a.ts": source({ 5: "his" }), "b.ts": source({ 9: "his" }), [odd]: "his\n" })
      await look(marie, hers)
      rmSync(join(paul.home, "footprints-explained.json"))
      const first = await machine.run(["overlaps", "--json"])
      expect(first.stderr).toBe(`${FOOTPRINT_TERMS}\n`)
      expect(JSON.parse(first.stdout)).toMatchObject([
        { path: odd, handle: "marie", conflict: true, lines: [[1, 1]] },
        { path: "b.ts", handle: "marie", conflict: true, lines: [[9, 9]] },
        { path: "a.ts", handle: "marie", conflict: false, lines: [] },
      ])
      const second = await machine.run(["overlaps"])
      expect(second.stderr).toBe("")
      expect(second.stdout.split("\n")).toEqual([
        String.raw`conflict   "\u003cb>\u001b[2J.ts" line 1, with marie's unmerged work (just now)`,
        "conflict   b.ts line 9, with marie's unmerged work (just now)",
        "same file  a.ts, with marie's unmerged work (just now)",
        "",
      ])
      // Only a session gives a checkout a footprint.
      expect(await overlapsOf(marie, hers)).toEqual([])

      await look(paul, machine.cwd)
      const tab = await enterInbox((await startInbox(paul)).url)
      await expect
        .poll(async () => (await tab?.call("summary"))?.overlaps)
        .toMatchObject([true, true, false].map((conflict) => ({ handle: "marie", conflict })))
    })
  },
  ["embedded"],
)
