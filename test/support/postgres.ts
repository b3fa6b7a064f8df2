import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import postgres from "postgres"
import { freePort } from "./ports.ts"
import { until } from "./until.ts"

const DEBIAN_VERSIONS = "/usr/lib/postgresql"
const NOBODY = 65_534

export interface Postgres {
  url: string
  stop(): Promise<void>
}

export function postgresBinaries(): string | undefined {
  const onPath = findProgram("initdb", process.env.PATH ?? "")
  if (onPath) return dirname(realpathSync(onPath))
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => Number(b) - Number(a)) : []
  return versions.map((version) => join(DEBIAN_VERSIONS, version, "bin")).find((bin) => existsSync(join(bin, "initdb")))
}

/** A server of its own on loopback, with fsync on. */
export async function startPostgres(binaries: string): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "crosstalk-pg-"))
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined
  if (user) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: folder, env: { LC_ALL: "C" } }
  const data = join(folder, "data")
  execFileSync(
    join(binaries, "initdb"),
    ["-D", data, "-U", "crosstalk", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  )
  const port = await freePort()
  const args = ["-D", data, "-p", String(port), "-h", "127.0.0.1", "-k", ""]
  const server = spawn(join(binaries, "postgres"), args, { ...options, stdio: "ignore" })
  const url = `postgres://crosstalk@127.0.0.1:${port}`
  if (!(await until(() => run(url, "select 1").then(Boolean, () => false))))
    throw new Error("PostgreSQL did not start.")
  return {
    url,
    async stop() {
      server.kill("SIGQUIT")
      await once(server, "exit")
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

export async function createDatabase(serverUrl: string, contents?: string): Promise<string> {
  const name = `test_${Math.random().toString(36).slice(2)}`
  await run(serverUrl, `create database ${name}`)
  if (contents) await run(serverUrl, contents, name)
  return `${serverUrl}/${name}`
}

async function run(serverUrl: string, statement: string, database = "postgres"): Promise<unknown> {
  const client = postgres(`${serverUrl}/${database}`, { max: 1 })
  return client.unsafe(statement).finally(() => client.end())
}
