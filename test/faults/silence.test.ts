import { once } from "node:events"
import { connect, createServer, type Socket } from "node:net"
import { join } from "node:path"
import { openDatabase } from "@crosstalk/relay"
import { afterAll, describe, expect, inject, onTestFinished, test } from "vitest"
import { CHECKOUT, Machine, stopAll } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { listenOnLoopback } from "../support/ports.ts"
import { createDatabase } from "../support/postgres.ts"
import { TestRelay } from "../support/relay.ts"

const postgresUrl = inject("postgresUrl")
const QUERY_TIMEOUT_MS = 2000

afterAll(stopAll)

/** A new database behind a network that can go silent: sockets stay open, and nothing crosses them again. */
async function unreliableDatabase() {
  const url = new URL(await createDatabase(postgresUrl))
  const serverPort = Number(url.port)
  const sockets: Socket[] = []
  let down = false
  const network = createServer({ allowHalfOpen: true }, (relay) => {
    const server = connect({ host: "127.0.0.1", port: serverPort, allowHalfOpen: true })
    for (const socket of [relay, server]) sockets.push(socket.on("error", () => {}))
    if (!down) relay.pipe(server).pipe(relay)
  })
  url.port = String(await listenOnLoopback(network))
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy()
    network.close()
  })
  return {
    url: url.href,
    silence(newConnectionsToo = false) {
      down = newConnectionsToo
      for (const socket of sockets) socket.unpipe().pause()
    },
  }
}

const readiness = async (url: string): Promise<number> => (await fetch(`${url}/readyz`)).status

describe.skipIf(!postgresUrl)("when PostgreSQL's connections go silent", () => {
  test("the relay says so, drops them all at the first timeout, and their locks end", async () => {
    const { url, silence } = await unreliableDatabase()
    const database = await openDatabase(
      { databaseUrl: url, dataDir: "" },
      join(CHECKOUT, "migrations"),
      QUERY_TIMEOUT_MS,
    )
    onTestFinished(() => database.close())
    const relay = await new TestRelay(database, {}).open()
    const { paul, marie } = await relay.paired("paul", "marie")
    let listens = 0
    await database.channel.listen(
      () => {},
      () => listens++,
    )
    // Opens every connection of the pool.
    await Promise.all(Array.from({ length: 10 }, () => relay.query("select pg_sleep(0.05)")))

    const abandoned = expect(
      database.orm.transaction(async (tx) => {
        await tx.execute("select from people for update")
        silence()
        await new Promise(() => {})
      }),
    ).rejects.toThrow()
    await expect.poll(() => readiness(relay.wire.target)).toBe(503)
    await abandoned
    expect(relay.log).toContain("The database did not answer")

    expect(await readiness(relay.wire.target)).toBe(200)
    expect(await paul.send("marie", "after")).toMatchObject({ status: "stored" })
    expect(await marie.readTexts()).toEqual(["after"])
    await expect.poll(() => listens).toBe(2)
    await expect.poll(() => relay.query("select handle from people for update skip locked")).toHaveLength(2)
  })

  test("SIGTERM still ends the relay", async () => {
    const { url, silence } = await unreliableDatabase()
    const relay = await new Machine().relay({ DATABASE_URL: url })
    await (await Person.join(relay.link, "paul")).session()
    silence(true)
    relay.process.kill("SIGTERM")
    expect(await once(relay.process, "exit")).toEqual([0, null])
  })
})
