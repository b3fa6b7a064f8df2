import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { DAY_MS, parseLink, personRules, proveLinkUse, signEntry } from "@crosstalk/protocol"
import { relaySettings, restoreBackup } from "@crosstalk/relay"
import { afterAll, expect, inject, onTestFinished, test, vi } from "vitest"
import { pairingBy } from "../../packages/client/src/identity/join.ts"
import { readDevice } from "../../packages/client/src/store/device.ts"
import { Machine, stopAll } from "../support/machine.ts"
import { createDatabase } from "../support/postgres.ts"
import { onEachDatabase } from "../support/relay.ts"
import { yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"

const postgresUrl = inject("postgresUrl")
const noProgress = (): void => {}

afterAll(stopAll)

test("wrong settings are reported together, without their secrets", async () => {
  const env = {
    CROSSTALK_PORT: "http",
    CROSSTALK_PUBLIC_URL: "relay.example.com",
    CROSSTALK_RETENTION_DAYS: "0",
    DATABASE_URL: "postgres://app:hunter/2@127.0.0.1/app",
    CROSSTALK_METRICS_TOKEN: "hunter3",
    CROSSTALK_TRUSTED_PROXIES: "1",
  }
  const { code, stderr } = await new Machine().run(["relay"], { env })
  expect([code, stderr.match(/^\w+/gm)]).toEqual([1, Object.keys(env)])
  expect(stderr).not.toContain("hunter")
})

test.each([
  "postgres://app:hunter%2F2@db:5432/app",
  "postgres://db:5432/app?user=app@example.com",
  "postgresql://[::1]:5432/app",
])("%s is accepted", (url) => {
  expect(relaySettings({}, { DATABASE_URL: url }).databaseUrl).toBe(url)
})

test.skipIf(!postgresUrl)("a relay serves its join page, and its metrics only for the token", async () => {
  const token = "sixteen characters"
  const env = { DATABASE_URL: await createDatabase(postgresUrl), CROSSTALK_METRICS_TOKEN: token }
  const { url } = await new Machine().relay(env)
  const metrics = (bearer: string) => fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${bearer}` } })

  expect((await fetch(`${url}/join`)).headers.get("content-type")).toContain("text/html")
  expect((await metrics("another")).status).toBe(401)
  expect(await (await metrics(token)).text()).toContain("crosstalk_connections 0")
})

test.skipIf(!postgresUrl)("an operator who chose a loopback address is not told to change --host", async () => {
  const env = { DATABASE_URL: await createDatabase(postgresUrl) }
  expect((await new Machine().relay(env)).output()).toContain("--host")
  expect((await new Machine().relay({ ...env, CROSSTALK_PUBLIC_URL: "http://localhost" })).output()).not.toContain(
    "--host",
  )
})

test.skipIf(!postgresUrl)("a restore from a folder or an empty name starts no relay", async () => {
  const env = { DATABASE_URL: await createDatabase(postgresUrl) }
  for (const path of [scratchFolder("backups"), ""])
    await expect(new Machine().relay(env, ["relay", "--restore", path])).rejects.toThrow("Nothing was restored")
})

onEachDatabase((newRelay) => {
  test("each backup on one connection is a new snapshot, and a folder is refused", async () => {
    const { paul } = await (await newRelay()).paired("paul", "marie")
    const folder = scratchFolder("backups")
    const path = join(folder, "relay.backup")
    await expect(paul.account.admin.backUp(folder, noProgress)).rejects.toThrow("is a folder")
    await paul.account.admin.backUp(path, noProgress)
    const { id } = await paul.send("marie", "after the first")
    await paul.account.admin.backUp(path, noProgress)
    expect(readFileSync(path, "utf8")).toContain(id)
  })

  test("a backup under way leaves no file for a killed relay to forget", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const spool = scratchFolder("spool")
    vi.stubEnv("TMPDIR", spool)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(await paul.parts.connection.request("admin.backup", { offset: 0 })).toMatchObject({ done: false })
    expect(readdirSync(spool)).toEqual([])
    // To its end, so that its transaction does not outlive the test.
    await paul.account.admin.backUp(join(spool, "relay.backup"), noProgress)
  })

  test("a restore takes back the use of a link that was open, but not if it had expired, nor a month later", async () => {
    const relay = await newRelay()
    const { paul, marie, eve, ben } = await relay.paired("paul", "marie", "eve", "ben")
    const expired = parseLink(await marie.invite())
    relay.passTime(8 * DAY_MS)
    const open = parseLink(await marie.invite())
    const unused = parseLink(await marie.invite())
    const path = join(scratchFolder("backups"), "relay.backup")
    await paul.account.admin.backUp(path, noProgress)
    await ben.account.peers.useLink(open, yes)
    await relay.stop()
    await relay.empty()
    await restoreBackup(relay.database.orm, path)
    await relay.start()

    expect(await ben.again().send("marie", "paired still")).toMatchObject({ status: "stored" })
    const { connection, contacts } = eve.again().parts
    await connection.connect()
    const { id, tips } = contacts.me
    const handBack = async (link) => {
      const pairing = pairingBy(link, link.inviter, await proveLinkUse(link, id))
      const entry = await signEntry(personRules, tips, pairing, readDevice(eve.home).keys.signing)
      return connection.request("log.handBack", { id, room: false, entries: [{ entry }] })
    }
    await expect(handBack(expired)).rejects.toMatchObject({ refusal: { code: "bad_log_entry" } })
    relay.passTime(30 * DAY_MS)
    await expect(handBack(unused)).rejects.toMatchObject({ refusal: { code: "bad_log_entry" } })
  })
})
