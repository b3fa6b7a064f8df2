import { randomUUID } from "node:crypto"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { reconnect } from "@crosstalk/client"
import { DAY_MS } from "@crosstalk/protocol"
import { openDatabase, restoreBackup } from "@crosstalk/relay"
import { afterAll, describe, expect, inject, onTestFinished, test } from "vitest"
import { CHECKOUT, Machine, stopAll } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import { PGBOUNCER, startPooler } from "../support/pooler.ts"
import { createDatabase } from "../support/postgres.ts"
import { TestRelay } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const postgresUrl = inject("postgresUrl")
/** Too slow to deliver anything that a hint should have. */
const NO_HEARTBEAT = { heartbeatMs: DAY_MS }

afterAll(stopAll)

async function open(databaseUrl: string) {
  const database = await openDatabase({ databaseUrl, dataDir: "" }, join(CHECKOUT, "migrations"))
  onTestFinished(() => database.close())
  return database
}

/** A new database and a new role, which has only the rights that `grants` gives to `$role`. */
async function databaseOfRole(grants: string): Promise<string> {
  const role = `role_${randomUUID().slice(0, 8)}`
  const setUp = `create role ${role} login; revoke create on schema public from public; ${grants}`
  const url = await createDatabase(postgresUrl, setUp.replaceAll("$role", role))
  return url.replace("crosstalk@", `${role}@`)
}

describe.skipIf(!postgresUrl || !PGBOUNCER).each(["session", "transaction"] as const)(
  "behind PgBouncer in %s mode (needs pgbouncer)",
  (mode) => {
    async function pooled(): Promise<string> {
      const pooler = await startPooler(await createDatabase(postgresUrl), mode)
      onTestFinished(pooler.stop)
      return pooler.url
    }

    test("two replicas migrate together, carry a burst and an ask, and their backup restores", async () => {
      const url = await pooled()
      const databases = await Promise.all([open(url), open(url)])
      const one = await new TestRelay(databases[0], NO_HEARTBEAT).open()
      const two = await new TestRelay(databases[1], NO_HEARTBEAT).open()
      const { ana, ...others } = await one.paired("ana", "ben")
      await reconnect(others.ben.home, two.wire.url)
      const ben = others.ben.again()

      const texts = Array.from({ length: 50 }, (_, index) => `message ${index}`)
      await Promise.all(texts.map((text) => ana.send("ben", text, { slices: [{ kind: "text", content: text }] })))
      expect((await ben.readTexts()).toSorted()).toEqual(texts.toSorted())

      const [anas, bens] = [await ana.session(), await ben.session()]
      const asking = anas.use("ask", { to: "ben", text: "which port?" })
      await expect.poll(() => bens.notices).toHaveLength(1)
      await bens.use("answer", { message_id: idIn(await bens.use("read")), text: "8080" })
      expect(await asking).toContain("8080")

      const backup = join(scratchFolder("backups"), "relay.backup")
      await ana.account.admin.backUp(backup, () => {})
      const restored = await open(await pooled())
      await restoreBackup(restored.orm, backup)
      expect(await restored.prepare("select count(*)::int from messages")()).toBe(texts.length + 2)
      expect(one.log + two.log).not.toContain('"level":50')
    })
  },
)

describe.skipIf(!postgresUrl)("a role that may create only in public", () => {
  const CREATE_IN_PUBLIC = "grant create on schema public to $role;"

  test("runs a relay, and starts again", async () => {
    const url = await databaseOfRole(CREATE_IN_PUBLIC)
    const { paul } = await (await new TestRelay(await open(url), {}).open()).paired("paul", "marie")
    expect(await paul.send("marie", "hello")).toMatchObject({ status: "stored" })
    expect(await (await open(url)).prepare("select count(*)::int from messages")()).toBe(1)
  })

  test("migrates a database that it made with 0.1.0, when it could still create a schema", async () => {
    const dump = readFileSync(join(CHECKOUT, "test/fixtures/0.1.0/database.sql"), "utf8")
    const url = await databaseOfRole(`
      ${CREATE_IN_PUBLIC} create schema drizzle authorization $role; set role $role;
      ${dump.replace("CREATE SCHEMA drizzle;", "")}`)
    expect(await (await open(url)).prepare("select count(*)::int from hints")()).toBe(0)
    expect(await (await open(url)).prepare("select count(*)::int from people")()).toBe(3)
  })
})

test.skipIf(!postgresUrl)("a relay that cannot start gives the database's own reason", async () => {
  const fails = async (url: string, reason: string) => {
    const { code, stderr } = await new Machine().run(["relay", "--port", "0"], { env: { DATABASE_URL: url } })
    expect({ code, stderr }).toEqual({ code: 1, stderr: `Cannot use the database in DATABASE_URL: ${reason}\n` })
  }
  await fails(await databaseOfRole(""), "permission denied for schema public")

  const url = await databaseOfRole("grant create on schema public to $role")
  const database = await open(url)
  await database.prepare("revoke insert on links from current_user")()
  await fails(url, "permission denied for table links")
  await database.prepare("alter role current_user set default_transaction_read_only = on")()
  await fails(url, "cannot execute INSERT in a read-only transaction")
})
