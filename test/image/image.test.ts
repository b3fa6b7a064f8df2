import { afterAll, beforeAll, expect, inject, test } from "vitest"
import { Machine, type RelayProcess, stop, stopAll } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { createDatabase } from "../support/postgres.ts"
import { buildImage, Container, type ImageConfig, NODE_UID } from "./buildah.ts"

const IMAGE = "crosstalk"
let config: ImageConfig

beforeAll(async () => {
  config = await buildImage(IMAGE)
}, 600_000)
afterAll(stopAll)

const start = (container: Container, env: Record<string, string>, volumes?: string[]): Promise<RelayProcess> =>
  container.machine(config.Entrypoint, env, volumes).relay({}, config.Cmd)

/** Gives Marie's machine. */
async function paulWritesToMarie({ link }: RelayProcess): Promise<Machine> {
  const paul = await new Machine().join(link, "Paul")
  const marie = await new Machine().join(await paul.invite(), "Marie")
  expect(await paul.json("send", "marie", "shipped in a box")).toMatchObject({ status: "stored" })
  return marie
}

test("the image runs as its own user, carries a message on PostgreSQL, and reports its health", async () => {
  const container = await Container.from(IMAGE)
  const env = { CROSSTALK_PORT: String(await freePort()), DATABASE_URL: await createDatabase(inject("postgresUrl")) }
  const healthy = async () => (await container.machine(config.Healthcheck.Test.slice(1), env).run([])).code === 0
  expect((await container.machine(["id", "--user"]).run([])).stdout).toBe(`${NODE_UID}\n`)
  expect(await healthy()).toBe(false)

  const relay = await start(container, env)
  expect(await healthy()).toBe(true)
  expect(relay.output()).toContain(`  crosstalk join "${relay.url}/join#`)
  expect(await (await paulWritesToMarie(relay)).readTexts()).toEqual(["shipped in a box"])
  await stop(relay.process, "SIGTERM")
})

test("on the embedded database, mail is in the image's volume and outlives the container", async () => {
  const first = await Container.from(IMAGE)
  const volumes = await Promise.all(Object.keys(config.Volumes ?? {}).map((path) => first.newVolume(path)))
  const env = { CROSSTALK_PORT: String(await freePort()) }
  const relay = await start(first, env, volumes)
  const marie = await paulWritesToMarie(relay)
  await stop(relay.process, "SIGTERM")
  await first.remove()

  const next = await start(await Container.from(IMAGE), env, volumes)
  expect(await marie.readTexts()).toEqual(["shipped in a box"])
  await stop(next.process, "SIGTERM")
})
