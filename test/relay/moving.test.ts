import { join } from "node:path"
import postgres from "postgres"
import { afterAll, expect, inject, test } from "vitest"
import { Machine, pairedMachines, type RelayProcess, stop, stopAll } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { createDatabase } from "../support/postgres.ts"
import { readyDatabase } from "../support/relay.ts"

const postgresUrl = inject("postgresUrl")

afterAll(stopAll)

async function move(old: RelayProcess, admin: Machine, env: Record<string, string>): Promise<RelayProcess> {
  const backup = join(admin.cwd, "relay.backup")
  await admin.json("admin", "backup", backup)
  await stop(old.process, "SIGTERM")
  expect(old.process.exitCode).toBe(0)
  return new Machine().relay(env, ["relay", "--restore", backup])
}

test.skipIf(!postgresUrl)(
  "a relay moves from embedded to PostgreSQL and back, with its people, rooms and mail",
  { timeout: 180_000 },
  async () => {
    const { relay, paul, marie } = await pairedMachines(readyDatabase())
    await paul.json("room", "create", "beta")
    await paul.json("room", "invite", "beta", "marie")
    await marie.json("room", "accept", "beta")
    const { id } = await paul.json("send", "marie", "from the embedded database")

    const second = await move(relay, paul, { DATABASE_URL: await createDatabase(postgresUrl) })
    expect(second.link).toBe("")
    expect(await marie.json("send", "paul", "while it moved")).toMatchObject({ status: "queued" })
    for (const machine of [paul, marie]) await machine.json("reconnect", second.url)
    await paul.json("send", "room:beta", "from PostgreSQL")

    const third = await move(second, paul, {})
    // Before any sender is back, so that all of this came through the backups.
    await marie.json("reconnect", third.url)
    expect(await marie.readTexts()).toEqual(["from the embedded database", "from PostgreSQL"])
    await paul.json("reconnect", third.url)
    expect(await paul.readTexts()).toEqual(["while it moved"])
    expect(await paul.json("sent", id)).toMatchObject([{ recipients: [{ handle: "marie", status: "read" }] }])
  },
)

test.skipIf(!postgresUrl)("a relay that is stopped during sends loses none and repeats none", async () => {
  const env = { DATABASE_URL: await createDatabase(postgresUrl), CROSSTALK_PORT: String(await freePort()) }
  const { relay, paul, marie } = await pairedMachines(env)
  const session = await paul.session()
  const texts = Array.from({ length: 40 }, (_, index) => `message ${index}`)
  let stopped: Promise<void>
  for (const [index, text] of texts.entries()) {
    const sending = session.use("send", { to: "marie", text })
    if (index === 20) stopped = stop(relay.process, "SIGTERM")
    await sending
  }
  await stopped
  expect(relay.process.exitCode).toBe(0)

  await paul.relay(env)
  await paul.json("send", "marie", "the last")
  expect(await marie.readTexts()).toEqual([...texts, "the last"])
})

test.skipIf(!postgresUrl)("an older relay refuses a database that a newer one has migrated", async () => {
  const env = { DATABASE_URL: await createDatabase(postgresUrl) }
  await stop((await new Machine().relay(env)).process)
  const sql = postgres(env.DATABASE_URL)
  await sql`insert into drizzle.__drizzle_migrations (hash, created_at) values ('newer', 9999999999999)`
  await sql.end()

  await expect(new Machine().relay(env)).rejects.toThrow("written by a newer crosstalk")
})
