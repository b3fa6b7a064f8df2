import { execFile, spawnSync } from "node:child_process"
import { cpSync, existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { findProgram } from "@crosstalk/client/platform"
import { validate } from "dockerfile-utils"
import { afterAll, expect, inject, test } from "vitest"
import { buildImage, DOCKERFILE } from "../support/image.ts"
import { CHECKOUT, Machine, stop, stopAll } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { createDatabase } from "../support/postgres.ts"
import { scratchFolder } from "../support/scratch.ts"

const PINNED = /^[a-z]+:\d+\.\d+(\.\d+)?-[a-z-]+$/
const postgresUrl = inject("postgresUrl")
const [compose, caddy, systemdAnalyze] = ["docker-compose", "caddy", "systemd-analyze"].map((name) => {
  const found = findProgram(name, process.env.PATH ?? "")
  if (!found) console.warn(`${name} is not on the PATH, so a deployment test does not run.`)
  return found
})

afterAll(stopAll)

/** In a folder of its own, so that a developer's .env is not read. */
async function composeConfig(dotEnv: string) {
  const cwd = scratchFolder("compose")
  cpSync(join(CHECKOUT, "docker-compose.yml"), join(cwd, "docker-compose.yml"))
  writeFileSync(join(cwd, ".env"), dotEnv)
  const { stdout } = await promisify(execFile)(compose, ["config", "--format", "json"], { cwd, env: { HOME: cwd } })
  return JSON.parse(stdout)
}

/** The shipped Caddyfile, kept to loopback and to a certificate authority that only this test trusts. */
async function startCaddy(env: Record<string, string>): Promise<{ authority: string }> {
  const machine = new Machine([caddy])
  const storage = join(machine.cwd, "storage")
  const options = [
    "admin off",
    "default_bind 127.0.0.1",
    "auto_https disable_redirects",
    "local_certs",
    "skip_install_trust",
    `storage file_system "${storage}"`,
  ]
  const shipped = join(CHECKOUT, "deploy", "Caddyfile")
  writeFileSync(join(machine.cwd, "Caddyfile"), `{\n${options.join("\n")}\n}\nimport "${shipped}"\n`)
  let log = ""
  machine.spawn(["run", "--config", "Caddyfile"], { env }).stderr.on("data", (chunk) => {
    log += chunk
  })
  await expect.poll(() => log).toContain("certificate obtained successfully")
  return { authority: join(storage, "pki", "authorities", "local", "root.crt") }
}

test("the Dockerfile is valid, pins its base, and does not run as root", () => {
  expect(validate(DOCKERFILE)).toEqual([])
  expect(DOCKERFILE.match(/(?<=^FROM )\S+/gm)).toEqual([expect.stringMatching(PINNED), expect.stringMatching(PINNED)])
  expect(
    DOCKERFILE.split(/^FROM /m)
      .at(-1)
      .match(/^USER .*/gm),
  ).toEqual(["USER node"])
})

test.skipIf(!compose)("compose wants a password, and by default publishes only the relay, on loopback", async () => {
  await expect(composeConfig("")).rejects.toThrow("POSTGRES_PASSWORD")

  const { services } = await composeConfig("POSTGRES_PASSWORD='a/b#c@d'\nCROSSTALK_RETENTION_DAYS=30")
  expect(Object.keys(services)).toEqual(["database", "relay"])
  expect(services.database).toMatchObject({
    image: expect.stringMatching(PINNED),
    environment: { POSTGRES_PASSWORD: "a/b#c@d" },
    volumes: [{ type: "volume" }],
  })
  expect(services.database.ports).toBeUndefined()
  expect(services.relay).toMatchObject({
    environment: { PGPASSWORD: "a/b#c@d", CROSSTALK_RETENTION_DAYS: "30" },
    ports: [{ host_ip: "127.0.0.1", published: "7117", target: 7117 }],
  })
})

test.skipIf(!compose)("the tls profile adds Caddy, and the relay trusts that one address", async () => {
  const url = "https://relay.example.com"
  const dotEnv = `POSTGRES_PASSWORD=x\nCOMPOSE_PROFILES=tls\nCROSSTALK_PUBLIC_URL=${url}`
  for (const network of ["", "\nCROSSTALK_NETWORK=10.9.8"]) {
    const { relay, caddy } = (await composeConfig(dotEnv + network)).services
    expect(caddy).toMatchObject({ image: expect.stringMatching(PINNED), environment: { CROSSTALK_PUBLIC_URL: url } })
    expect(relay.environment).toMatchObject({
      CROSSTALK_PUBLIC_URL: url,
      CROSSTALK_TRUSTED_PROXIES: caddy.networks.front.ipv4_address,
    })
  }
})

test.skipIf(!systemdAnalyze)("systemd has no complaint about the unit", () => {
  const unit = join(CHECKOUT, "deploy", "crosstalk.service")
  const { status, stderr } = spawnSync(systemdAnalyze, ["verify", unit], { encoding: "utf8" })
  // It exits with 0 on an unknown key, and may also remark on the machine's other units.
  const complaints = stderr.split("\n").filter((line) => line.includes("crosstalk.service"))
  expect({ status, complaints }).toEqual({ status: 0, complaints: [] })
})

test.skipIf(!caddy || !postgresUrl)(
  "the image's own commands build and start a relay, which carries mail over wss behind Caddy",
  { timeout: 240_000 },
  async () => {
    const { workdir, env, commands } = await buildImage()
    const [port, url] = [await freePort(), `https://127.0.0.1:${await freePort()}`]
    const inContainer = (command: string[]): Machine => {
      const machine = new Machine(command, workdir)
      Object.assign(machine.env, env, { CROSSTALK_HOST: "127.0.0.1", CROSSTALK_PORT: String(port) })
      return machine
    }
    const healthy = async () => (await inContainer(commands.HEALTHCHECK).run([])).code === 0
    expect(await healthy()).toBe(false)

    const container = inContainer(commands.ENTRYPOINT)
    const settings = {
      CROSSTALK_PORT: String(port),
      CROSSTALK_PUBLIC_URL: url,
      CROSSTALK_TRUSTED_PROXIES: "127.0.0.1",
      DATABASE_URL: await createDatabase(postgresUrl),
    }
    const relay = await container.relay(settings, commands.CMD)
    expect(await healthy()).toBe(true)
    expect(relay.output()).toContain(`  crosstalk join "${url}/join#`)
    expect(existsSync(container.env.CROSSTALK_DATA_DIR)).toBe(false)

    const { authority } = await startCaddy({ CROSSTALK_PUBLIC_URL: url, CROSSTALK_UPSTREAM: `127.0.0.1:${port}` })
    const [paul, marie] = [new Machine(), new Machine()]
    await expect(paul.join(relay.link, "Paul")).rejects.toThrow(/ISSUER_CERT.*NODE_EXTRA_CA_CERTS/)
    for (const machine of [paul, marie]) machine.env.NODE_EXTRA_CA_CERTS = authority
    await paul.join(relay.link, "Paul")
    await marie.join(await paul.invite(), "Marie")
    expect(await paul.json("send", "marie", "sealed, and over TLS")).toMatchObject({ status: "stored" })
    expect(await marie.readTexts()).toEqual(["sealed, and over TLS"])

    await stop(relay.process, "SIGTERM")
    expect(relay.process.exitCode).toBe(0)
  },
)
