import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DAY_MS, MIB } from "@crosstalk/protocol"
import { openDatabase } from "@crosstalk/relay"
import { expect, inject, onTestFinished, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"
import { onEachDatabase, TestRelay } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"
import { canMountDisks, smallDisk } from "../support/small-disk.ts"

test.skipIf(!canMountDisks())(
  "a full relay takes mail again once old mail has expired, and keeps the newer (needs a private mount namespace)",
  async () => {
    const disk = await smallDisk()
    onTestFinished(disk.remove)
    const dataDir = join(disk.folder, "relay")
    cpSync(inject("embeddedTemplate"), dataDir, { recursive: true })
    const database = await openDatabase({ dataDir }, join(CHECKOUT, "migrations"))
    onTestFinished(() => database.close())
    const relay = await new TestRelay(database, { upkeepMs: 100 }).open()
    const { paul, marie } = await relay.paired("paul", "marie")

    // More than will be free, so that one transaction could not log its deletion.
    const { id } = await paul.send("marie", "old")
    await relay.query(`
      insert into slice_chunks select '${id}', '${paul.id}', 0, n, convert_to(repeat('x', 262144), 'UTF8'), now()
      from generate_series(1, 240) n returning 1`)
    relay.passTime(50 * DAY_MS)
    // Stored last, so that it is at the end of the file.
    const content = "newer ".repeat(50_000)
    const newer = await paul.send("marie", "newer", { slices: [{ kind: "text", content }] })
    const chunks = () => relay.query(`select md5(data) from slice_chunks where message = '${newer.id}' order by chunk`)
    const before = await chunks()
    await database.prepare("checkpoint")()
    await relay.stop()
    disk.fill(40 * MIB)
    await relay.start()
    expect(await paul.again().send("marie", "while full")).toMatchObject({ status: "queued" })

    relay.passTime(50 * DAY_MS)
    await expect.poll(database.shortage, { timeout: 50_000 }).toBeUndefined()
    // A checkpoint alone can free enough of the write-ahead log, so the table is looked at too.
    const tableBytes = database.prepare("select to_json(pg_total_relation_size('slice_chunks'))")
    await expect.poll(tableBytes).toBeLessThan(8 * MIB)
    expect(await paul.again().send("marie", "after")).toMatchObject({ status: "stored" })
    expect(await marie.again().readTexts()).toEqual(["newer", "while full", "after"])
    expect([before.length, await chunks()]).toEqual([2, before])
  },
)

test("a first start that was cut short is made again, and no two relays share an id", async () => {
  const dataDir = scratchFolder("data")
  mkdirSync(join(dataDir, "database.new", "global"), { recursive: true })
  writeFileSync(join(dataDir, "database.new", "global", "pg_control"), "half written")
  const ids = new Set<unknown>()
  for (const folder of [dataDir, scratchFolder("data")]) {
    const database = await openDatabase({ dataDir: folder }, join(CHECKOUT, "migrations"))
    onTestFinished(() => database.close())
    const relay = await new TestRelay(database, {}).open()
    ids.add((await relay.query("select id from relay"))[0]?.id)
  }
  expect([...ids]).toEqual([expect.any(String), expect.any(String)])
  expect(readdirSync(dataDir).sort()).toEqual(["database", "lock"])
})

onEachDatabase(
  (newRelay) => {
    test("old rows are frozen, so that PostgreSQL's limit on commits keeps moving away", async () => {
      const relay = await newRelay({ upkeepMs: 50 })
      const { paul, marie } = await relay.paired("paul", "marie")
      await paul.send("marie", "written before")
      const [{ start }] = await relay.query("select pg_current_xact_id()::text::int as start")
      // In place of 150 million.
      await relay.query("select set_config('vacuum_freeze_table_age', '100', false)")
      const oldestAfterACommit = async () => {
        for (let count = 0; count < 20; count++) await relay.query("select pg_current_xact_id()")
        await relay.database.prepare("checkpoint")()
        return relay.database.prepare("select oldest_xid::text::int from pg_control_checkpoint()")()
      }
      await expect.poll(oldestAfterACommit).toBeGreaterThan(start)
      expect(await marie.readTexts()).toEqual(["written before"])
    })
  },
  ["embedded"],
)
