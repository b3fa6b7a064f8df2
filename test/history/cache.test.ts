import { existsSync, mkdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { DAY_MS, MINUTE_MS } from "@crosstalk/protocol"
import { restoreBackup } from "@crosstalk/relay"
import { expect, onTestFinished, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"
import * as future from "../versions/future.ts"
import { filesOf, folderOf, found, searchBy, sendMany, textsOf, threadBy, watchPages } from "./support.ts"

const { DatabaseSync } = createRequire(join(CHECKOUT, "packages/client/package.json"))("@photostructure/sqlite")

function rewrite(path: string, change: (bytes: string) => string) {
  writeFileSync(path, change(readFileSync(path, "latin1")), "latin1")
}

function lock(path: string, how: string) {
  const other = new DatabaseSync(path)
  onTestFinished(() => other.close())
  other.exec(`begin ${how}`)
}

/** What happens to the copy, and whether it is whole again after one search. */
const MISHAPS: [string, (file: string, person: Person) => void, boolean][] = [
  ["deleted", (_, person) => rmSync(folderOf(person), { recursive: true }), true],
  ["overwritten", (file) => writeFileSync(file, "no database ".repeat(500)), true],
  ["cut short", (file) => truncateSync(file, 9000), true],
  ["changed by one letter", (file) => rewrite(file, (bytes) => bytes.replace('"note one"', '"note onx"')), true],
  ["locked against writers", (file) => lock(file, "immediate"), false],
  ["locked against readers", (file) => lock(file, "exclusive"), false],
  ["unable to make a journal", (file) => mkdirSync(`${file}-journal`), false],
]

onEachDatabase((newRelay) => {
  test.each(MISHAPS)("a copy that is %s costs only time", async (_, mishap, mends) => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.send("ben", "note one")
    await found(ben, "note")
    mishap(filesOf(ben)[0], ben)
    await ana.send("ben", "note two", { thread: "Plan" })
    expect(await found(ben, "note")).toEqual(["note two", "note one"])
    const fetched = watchPages(relay)
    expect(textsOf(await threadBy(ben, "plan"))).toEqual(["note two"])
    expect(fetched.length === 0).toBe(mends)
  })

  test("so does one that is deleted while it is being filled", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.send("ben", "note")
    relay.wire.toClient = (frame) => {
      if (frame.result?.mail) rmSync(folderOf(ben), { recursive: true, force: true })
      return [frame]
    }
    expect(await found(ben, "note")).toEqual(["note"])
  })

  test("only a search makes a copy, which is private and loses what the relay's retention ends", async () => {
    const relay = await newRelay({ env: { CROSSTALK_RETENTION_DAYS: "10" } })
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.send("ben", "note of long ago")
    await (await ben.session()).use("read")
    expect(existsSync(folderOf(ben))).toBe(false)
    relay.passTime(6 * DAY_MS)
    await ana.send("ben", "note of today")
    expect(await found(ben, "note")).toHaveLength(2)
    if (process.platform !== "win32")
      expect([folderOf(ben), ...filesOf(ben)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
    expect(readFileSync(filesOf(ben)[0], "latin1")).toContain("long ago")

    relay.passTime(6 * DAY_MS)
    expect(await found(ben, "note")).toEqual(["note of today"])
    expect(readFileSync(filesOf(ben)[0], "latin1")).not.toContain("long ago")
  })

  test("the daily pruning drops expired mail from a copy that nobody searches any more", async () => {
    const relay = await newRelay({ env: { CROSSTALK_RETENTION_DAYS: "10" } })
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.send("ben", "note of long ago")
    expect(await found(ben, "note")).toHaveLength(1)
    relay.passTime(12 * DAY_MS)
    await ben.account.prune()
    expect(readFileSync(filesOf(ben)[0], "latin1")).not.toContain("long ago")
  })

  test("after a restore that reuses positions, the copy is of the restored relay", async () => {
    const relay = await newRelay()
    const { ana, ben, eve } = await relay.paired("ana", "ben", "eve")
    await ana.send("ben", "note kept")
    const backup = join(scratchFolder("backups"), "relay.backup")
    await ana.again().account.admin.backUp(backup, () => {})
    await eve.send("ana", "note lost")
    expect(await found(ana, "note")).toEqual(["note lost", "note kept"])

    await relay.stop()
    await relay.empty()
    await restoreBackup(relay.database.orm, backup)
    await relay.start()
    await ben.again().send("ana", "note new")
    expect(await found(ana.again(), "note")).toEqual(["note new", "note kept"])
    expect(filesOf(ana)).toHaveLength(1)
  })

  test.each([
    ["soon", 0, MINUTE_MS],
    ["very late", 10 * MINUTE_MS, 2 * DAY_MS],
  ])("a message that commits %s behind later ones is found", async (_, hiddenForMs, thenMs) => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const { id } = await ana.send("ben", "note late")
    await sendMany(ana, "ben", 300)
    const giveTo = (person: string) =>
      relay.query(`update deliveries set recipient = '${person}' where message = '${id}' returning id`)
    await giveTo("nobody")
    relay.passTime(hiddenForMs)
    expect(await found(ben, "note")).toEqual([])
    await giveTo(ben.id)
    relay.passTime(thenMs)
    const fetched = watchPages(relay)
    expect(await found(ben, "note")).toEqual(["note late"])
    expect(fetched.length).toBeLessThan(300)
  })

  test("messages that cannot be opened or understood are counted, and hide nothing else", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const { id } = await ana.send("ben", "note spoilt")
    await ana.send("ben", "note whole")
    await future.send(ana, ben, { clear: { kind: "poll" } })
    await relay.query(`update messages set body = '{}' where id = '${id}' returning id`)
    const result = await searchBy(ben, "note")
    expect(textsOf(result)).toEqual(["note whole"])
    expect(result).toMatchObject({ lookedAt: 3, unopened: 2 })
  })

  test("a message that could not be verified is tried again once the sender's log has come", async () => {
    const relay = await newRelay()
    const { ana } = await relay.paired("ana")
    const link = await ana.invite()
    relay.wire.toClient = (frame, { person }) => {
      if (person === ana.id && frame.result?.people) frame.result.people = []
      return [frame]
    }
    const ben = await Person.join(link, "ben")
    await ben.send("ana", "note from a newcomer")
    expect(await searchBy(ana, "note")).toMatchObject({ messages: [], unopened: 1 })
    relay.wire.toClient = (frame) => [frame]
    expect(await found(ana.again(), "note")).toEqual(["note from a newcomer"])
  })

  test("thirty clients that search at once share the work", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.send("ben", "the needle")
    await sendMany(ana, "ben", 600)
    await found(ben, "filler")
    const fetched = watchPages(relay)
    const results = await Promise.all(Array.from({ length: 30 }, () => searchBy(ben.again(), "needle")))
    expect(results.map(textsOf)).toEqual(Array(30).fill(["the needle"]))
    // A claim that times out on a busy machine makes a page come twice.
    expect(fetched.length).toBeLessThan(3 * 600)
  })
})
