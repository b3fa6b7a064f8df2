import { type ChildProcess, execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import postgres from "postgres"
import { freePort } from "./ports.ts"
import { until } from "./until.ts"

const DEBIAN_VERSIONS = "/usr/lib/postgresql"
export const NOBODY = 65_534
const START_PATIENCE_MS = 90_000

export interface Postgres {
  url: string
  pid(): number
  /** SIGKILL, for the server and each of its processes. */
  kill(): Promise<void>
  /** Starts it again after `kill`, and resolves once it has recovered. */
  start(): Promise<void>
  stop(): Promise<void>
}

export function postgresBinaries(): string | undefined {
  const onPath = findProgram("initdb", process.env.PATH ?? "")
  if (onPath) return dirname(realpathSync(onPath))
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => Number(b) - Number(a)) : []
  return versions.map((version) => join(DEBIAN_VERSIONS, version, "bin")).find((bin) => existsSync(join(bin, "initdb")))
}

/** A server of its own on loopback, with fsync on. */
export async function startPostgres(binaries: string, parent = tmpdir()): Promise<Postgres> {
  const folder = mkdtempSync(join(parent, "crosstalk-pg-"))
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined
  if (user) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: tmpdir(), env: { LC_ALL: "C" } }
  const data = join(folder, "data")
  execFileSync(join(binaries, "initdb"), ["-D", data, "-U", "crosstalk", "-A", "trust", "-E", "UTF8", "--no-sync"], {
    ...options,
    stdio: "pipe",
  })
  const port = await freePort()
  const args = ["-D", data, "-p", String(port), "-h", "127.0.0.1", "-k", ""]
  const url = `postgres://crosstalk@127.0.0.1:${port}`
  let server: ChildProcess | undefined
  const live = (): ChildProcess | undefined => (server?.exitCode === null && !server.signalCode ? server : undefined)
  const start = async (): Promise<void> => {
    const answers = (): Promise<boolean> => {
      // It exits at once while a process of the killed server still holds the shared memory.
      if (!live()) server = spawn(join(binaries, "postgres"), args, { ...options, stdio: "ignore" })
      return run(url, "select 1").then(Boolean, () => false)
    }
    if (!(await until(answers, START_PATIENCE_MS))) throw new Error("PostgreSQL did not start.")
  }
  await start()
  return {
    url,
    pid: () => server?.pid as number,
    start,
    async kill() {
      const parent = live()
      if (!parent) return
      // Stopped, it starts no more processes and reaps none, so the ids stay its own.
      parent.kill("SIGSTOP")
      for (const pid of childrenOf(parent)) process.kill(pid, "SIGKILL")
      parent.kill("SIGKILL")
      await once(parent, "exit")
    },
    async stop() {
      const parent = live()
      if (parent?.kill("SIGQUIT")) await once(parent, "exit")
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

/** Where the system does not list them, they exit by themselves on finding their parent gone. */
function childrenOf({ pid }: ChildProcess): number[] {
  const list = `/proc/${pid}/task/${pid}/children`
  return existsSync(list) ? (readFileSync(list, "utf8").match(/\d+/g) ?? []).map(Number) : []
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
