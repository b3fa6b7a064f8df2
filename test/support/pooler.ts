import { spawn } from "node:child_process"
import { once } from "node:events"
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import { freePort } from "./ports.ts"
import { NOBODY } from "./postgres.ts"
import { until } from "./until.ts"

export const PGBOUNCER = findProgram("pgbouncer", `${process.env.PATH}:/usr/sbin`)

export interface Pooler {
  /** The same database, through the pooler. */
  url: string
  stop(): Promise<void>
}

/** PgBouncer with its default settings, but for its address, its users and the mode. */
export async function startPooler(databaseUrl: string, mode: "session" | "transaction"): Promise<Pooler> {
  const url = new URL(databaseUrl)
  const folder = mkdtempSync(join(tmpdir(), "crosstalk-pooler-"))
  chmodSync(folder, 0o755)
  const port = await freePort()
  writeFileSync(join(folder, "users"), `"${url.username}" ""\n`)
  const settings = [
    ...["[databases]", `* = host=127.0.0.1 port=${url.port}`],
    ...["[pgbouncer]", "listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir ="],
    ...["auth_type = trust", "auth_file = users", `pool_mode = ${mode}`],
  ]
  writeFileSync(join(folder, "pgbouncer.ini"), settings.join("\n"))
  // PgBouncer refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined
  const pooler = spawn(PGBOUNCER ?? "", ["pgbouncer.ini"], { ...user, cwd: folder, env: {} })
  let log = ""
  pooler.stderr.on("data", (chunk) => {
    log += chunk
  })
  if (!(await until(() => log.includes("process up")))) throw new Error(`PgBouncer did not start: ${log}`)
  url.port = String(port)
  return {
    url: url.href,
    async stop() {
      if (pooler.kill("SIGKILL")) await once(pooler, "exit")
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
