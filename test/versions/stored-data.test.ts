import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { reconnect } from "@crosstalk/client"
import { openDatabase, restoreBackup } from "@crosstalk/relay"
import { describe, expect, inject, onTestFinished, test } from "vitest"
import { downloadSlice } from "../../packages/client/src/messages/transfer.ts"
import { CHECKOUT } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { createDatabase } from "../support/postgres.ts"
import { write } from "../support/project.ts"
import { TestRelay } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const FIXTURES = join(import.meta.dirname, "..", "fixtures")
const MIGRATIONS = join(CHECKOUT, "migrations")
const postgresUrl = inject("postgresUrl")
/** An embedded database's folder opens only under the PostgreSQL version that made it. */
const EMBEDDED_MAJOR_VERSION = "19"

describe.each(readdirSync(FIXTURES).filter((name) => !name.endsWith(".ts")))("what %s stored", (version) => {
  const fixture = (name: string) => join(FIXTURES, version, name)

  async function expectItWhole(relay: TestRelay) {
    const homes = JSON.parse(readFileSync(fixture("homes.json"), "utf8"))
    const [paul, marie] = await Promise.all(
      [homes.paul, homes.marie].map(async (files) => {
        const home = scratchFolder("home")
        write(home, files)
        await reconnect(home, relay.wire.url)
        return new Person(home)
      }),
    )
    await paul.parts.connection.connect()
    const { account, parts } = marie
    expect(await marie.readTexts()).toEqual(["an open question", "a decision", "still in the outbox"])
    expect((await account.messages.search("already")).messages).toHaveLength(1)
    const [{ message }] = await account.messages.open()
    expect(String((await downloadSlice(parts.connection, message, 0)).data)).toBe("a slice\n")
    expect(await account.rooms.list()).toMatchObject([{ name: "beta", members: ["paul", "ben", "marie"] }])
    expect([account.attention.view().muted, parts.trust.levels().get(paul.id)]).toEqual([
      [{ who: "ben", until: null }],
      "act",
    ])
    await marie.send("paul", "and it still works")
    expect(await paul.readTexts()).toEqual(["and it still works"])
  }

  async function open(settings: Parameters<typeof openDatabase>[0]) {
    const database = await openDatabase(settings, MIGRATIONS)
    onTestFinished(() => database.close())
    return database
  }

  test.skipIf(!postgresUrl)("opens whole from its database, and a newer schema is refused", async () => {
    const settings = {
      databaseUrl: await createDatabase(postgresUrl, readFileSync(fixture("database.sql"), "utf8")),
      dataDir: "",
    }
    const relay = await new TestRelay(await open(settings), {}).open()
    await expectItWhole(relay)
    await relay.query("insert into drizzle.__drizzle_migrations (hash, created_at) values ('future', 9e15) returning 1")
    await expect(openDatabase(settings, MIGRATIONS)).rejects.toThrow("newer crosstalk")
  })

  test("opens whole from its backup, on the embedded database", async () => {
    const dataDir = scratchFolder("data")
    const database = await open({ dataDir })
    await restoreBackup(database.orm, fixture("relay.backup"))
    await expectItWhole(await new TestRelay(database, {}).open())
    expect(readFileSync(join(dataDir, "database", "PG_VERSION"), "utf8").trim()).toBe(EMBEDDED_MAJOR_VERSION)
  })
})
