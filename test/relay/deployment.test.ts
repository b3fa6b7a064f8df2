import { execFile, spawnSync } from "node:child_process"
import { cpSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { findProgram } from "@crosstalk/client/platform"
import { validate } from "dockerfile-utils"
import { expect, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"
import { scratchFolder } from "../support/scratch.ts"

const PINNED = /^[a-z]+:\d+\.\d+(\.\d+)?-[a-z-]+$/
const [compose, systemdAnalyze] = ["docker-compose", "systemd-analyze"].map((name) => {
  const found = findProgram(name, process.env.PATH ?? "")
  if (!found) console.warn(`${name} is not on the PATH, so a deployment test does not run.`)
  return found
})

/** In a folder of its own, so that a developer's .env is not read. */
async function composeConfig(dotEnv: string) {
  const cwd = scratchFolder("compose")
  cpSync(join(CHECKOUT, "docker-compose.yml"), join(cwd, "docker-compose.yml"))
  writeFileSync(join(cwd, ".env"), dotEnv)
  const { stdout } = await promisify(execFile)(compose, ["config", "--format", "json"], { cwd, env: { HOME: cwd } })
  return JSON.parse(stdout)
}

test("the Dockerfile is valid, and follows the releases of one major version of Node", () => {
  const dockerfile = readFileSync(join(CHECKOUT, "Dockerfile"), "utf8")
  expect(validate(dockerfile)).toEqual([])
  expect(dockerfile.match(/(?<=^FROM )\S+/gm).join(" ")).toMatch(/^(node:\d+-[a-z]+) \1-slim$/)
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
