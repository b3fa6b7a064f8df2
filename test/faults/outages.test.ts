import { join } from "node:path"
import { MIB } from "@crosstalk/protocol"
import { openDatabase } from "@crosstalk/relay"
import { describe, expect, onTestFinished, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"
import type { Person } from "../support/person.ts"
import { type Postgres, postgresBinaries, startPostgres } from "../support/postgres.ts"
import { TestRelay } from "../support/relay.ts"
import { canMountDisks, type SmallDisk, smallDisk } from "../support/small-disk.ts"

const binaries = postgresBinaries()
const RECOVERY_MS = 60_000
const UNAVAILABLE = "The relay cannot use its database just now"
const QUEUED = { status: "queued", cause: expect.stringContaining(UNAVAILABLE) }

async function ownPostgres(parent?: string): Promise<Postgres> {
  const server = await startPostgres(binaries ?? "", parent)
  onTestFinished(server.stop)
  return server
}

async function ownDisk(): Promise<SmallDisk> {
  const disk = await smallDisk()
  onTestFinished(disk.remove)
  return disk
}

/** A relay that is never restarted, with one message waiting for Marie. */
async function relayOn(place: Postgres | SmallDisk): Promise<{ relay: TestRelay; paul: Person; marie: Person }> {
  const settings =
    "url" in place ? { databaseUrl: `${place.url}/postgres`, dataDir: "" } : { dataDir: join(place.folder, "relay") }
  const database = await openDatabase(settings, join(CHECKOUT, "migrations"))
  onTestFinished(() => database.close())
  const relay = await new TestRelay(database, {}).open()
  const { paul, marie } = await relay.paired("paul", "marie")
  await paul.send("marie", "before")
  return { relay, paul, marie }
}

const readiness = async ({ wire }: TestRelay): Promise<number> => (await fetch(`${wire.target}/readyz`)).status

async function expectRecovery(relay: TestRelay, paul: Person, marie: Person, waiting: string[]): Promise<void> {
  await expect.poll(() => readiness(relay), { timeout: RECOVERY_MS }).toBe(200)
  await paul.send("marie", "after")
  const { connection, outbox } = paul.parts
  await expect
    .poll(() =>
      connection
        .connect()
        .then(outbox.flush)
        .then(() => outbox.list()),
    )
    .toEqual([])
  expect(await marie.readTexts()).toEqual([...waiting, "after"])
}

test.skipIf(!binaries)(
  "while PostgreSQL is down, mail is queued, and nobody is told that their key is bad",
  async () => {
    const server = await ownPostgres()
    const { relay, paul, marie } = await relayOn(server)

    await server.kill()
    expect(await paul.send("marie", "on an open socket")).toMatchObject(QUEUED)
    expect(await paul.again().send("marie", "on a new one")).toMatchObject(QUEUED)
    await expect(marie.readTexts()).rejects.toThrow(UNAVAILABLE)
    expect(await readiness(relay)).toBe(503)

    await server.start()
    await expectRecovery(relay, paul, marie, ["before", "on an open socket", "on a new one"])
  },
)

describe.skipIf(!canMountDisks())(
  "on a full disk (needs a private mount namespace)",
  { timeout: 3 * RECOVERY_MS },
  () => {
    test.skipIf(!binaries)("PostgreSQL's refusal queues the mail, which goes out once there is room", async () => {
      const disk = await ownDisk()
      const { relay, paul, marie } = await relayOn(await ownPostgres(disk.folder))
      const long = "too long for the pages that the table has. ".repeat(500)

      disk.fill()
      expect(await paul.send("marie", long)).toMatchObject(QUEUED)
      expect(relay.log).toContain("No space left on device")

      disk.free()
      await expectRecovery(relay, paul, marie, ["before", long])
    })

    test("the embedded database keeps a reserve for reading, and reopens after an abort", async () => {
      const disk = await ownDisk()
      const { relay, paul, marie } = await relayOn(disk)

      disk.fill(20 * MIB)
      expect(await paul.send("marie", "nearly full")).toMatchObject(QUEUED)
      expect(relay.log).toContain("less than 64 MiB free")
      expect(await marie.readTexts()).toEqual(["before"])
      disk.free()
      expect(await paul.send("marie", "room again")).toMatchObject({ status: "stored" })

      disk.fill()
      const useUpSpareLogSegments = async () => {
        for (let segment = 0; segment < 100; segment++)
          await relay.database.prepare("update relay set singleton = true returning pg_switch_wal()")()
      }
      await expect(useUpSpareLogSegments()).rejects.toThrow(/aborted|has stopped/)
      expect(await paul.send("marie", "aborted")).toMatchObject(QUEUED)
      await expect(marie.readTexts()).rejects.toThrow(UNAVAILABLE)
      expect(await readiness(relay)).toBe(503)

      disk.free()
      await expectRecovery(relay, paul, marie, ["nearly full", "room again", "aborted"])
    })
  },
)
