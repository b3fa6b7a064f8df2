import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import { MINUTE_MS } from "@crosstalk/protocol"
import { afterAll, expect, inject, test } from "vitest"
import { Machine, pairedMachines, stop, stopAll } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { createDatabase } from "../support/postgres.ts"
import { onEachDatabase, readyDatabase } from "../support/relay.ts"

const strace = findProgram("strace", process.env.PATH ?? "")
const postgresUrl = inject("postgresUrl")

afterAll(stopAll)

test("the embedded database admits one relay, and keeps acknowledged mail through a kill", async () => {
  const env = { CROSSTALK_PORT: String(await freePort()) }
  const { relay, paul, marie } = await pairedMachines(env)
  expect(await paul.run(["relay", "--port", "0"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Another relay is using"),
  })

  await paul.json("send", "marie", "acknowledged")
  await stop(relay.process, "SIGKILL")
  await paul.relay(env)
  expect(await marie.readTexts()).toEqual(["acknowledged"])
})

test.skipIf(!strace)("the embedded database syncs its log before each acknowledgement (needs strace)", async () => {
  const { relay, paul } = await pairedMachines(readyDatabase())
  const session = await paul.session()
  await session.use("peers")
  const tracer = spawn(strace, [
    "-y",
    "-s",
    "200",
    "-e",
    "trace=fdatasync,write,writev",
    "-p",
    String(relay.process.pid),
  ])
  let trace = ""
  tracer.stderr.on("data", (chunk) => {
    trace += chunk
  })
  await expect.poll(() => trace).toContain("attached")
  for (const text of ["one", "two", "three"]) await session.use("send", { to: "marie", text })
  tracer.kill("SIGINT")
  await once(tracer, "close")

  const steps = trace
    .split("\n")
    .map((line) => (/^fdatasync.*pg_wal/.test(line) ? "sync " : line.includes("storedAt") ? "ack " : ""))
  expect(steps.join("")).toMatch(/^((sync )+ack ){3}(sync )*$/)
})

test.skipIf(!postgresUrl)("relays that start together on an empty PostgreSQL all migrate it", async () => {
  const env = { DATABASE_URL: await createDatabase(postgresUrl) }
  const relays = await Promise.all([1, 2, 3].map(() => new Machine().relay(env)))
  for (const { url } of relays) expect((await fetch(`${url}/readyz`)).status).toBe(200)
})

onEachDatabase(
  (newRelay) => {
    test("the relay vacuums and checkpoints, since no background process does", async () => {
      const relay = await newRelay({ upkeepMs: 50 })
      const lastCheckpoint = () => relay.query("select redo_lsn from pg_control_checkpoint()")
      await relay.query("insert into rooms select n::text, false, 1 from generate_series(1, 2000) n returning 1")
      await relay.query("delete from rooms returning 1")
      await expect.poll(() => relay.query("select pg_relation_size('rooms')::int as bytes")).toEqual([{ bytes: 0 }])

      const before = await lastCheckpoint()
      relay.passTime(6 * MINUTE_MS)
      await expect.poll(lastCheckpoint).not.toEqual(before)
    })
  },
  ["embedded"],
)

test("a data folder that cannot be made is named, with the setting that moves it", async () => {
  const env = { CROSSTALK_DATA_DIR: join(process.execPath, "data") }
  const { code, stderr } = await new Machine().run(["relay", "--port", "0"], { env })
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/ENOTDIR.*CROSSTALK_DATA_DIR.*\n$/) })
})

test("a database that cannot be reached is named, without its password", async () => {
  const env = { DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${await freePort()}/app` }
  const { code, stderr } = await new Machine().run(["relay", "--port", "0"], { env })
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/DATABASE_URL.*ECONNREFUSED/) })
  expect(stderr).not.toContain("hunter2")
})
