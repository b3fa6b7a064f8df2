import { existsSync, realpathSync } from "node:fs"
import { dirname, join } from "node:path"
import { isRunning } from "@crosstalk/client/platform"
import { type Command, RunFolder, StandInTools } from "@crosstalk/session"
import { launch } from "./plugin/launch.ts"
import { serveOn } from "./stdio.ts"

const SCRIPT = "stand-in.mjs"
const SESSION_CHECK_MS = 500
const POLITE_CHECKS = 4

/** How to start the server below. `program` is the plugin's server.mjs, or dist/crosstalk.js or a link to it. */
export function standInToolServer(program = process.argv[1] as string): Command {
  const folder = dirname(existsSync(program) ? realpathSync(program) : program)
  const files = existsSync(join(folder, SCRIPT)) ? folder : join(folder, "plugin")
  return launch(files, process.execPath, join(files, SCRIPT))
}

/** Serves the tools of one stand-in to the host that started this process, until that host goes away. */
export async function serveStandIn(runFolder: string): Promise<void> {
  const folder = new RunFolder(runFolder)
  const { job, sessionPid } = folder.readJob()
  const tools = new StandInTools(job, folder)
  const hostPid = process.ppid

  // The session enforces the time limit and cleans up. If it is killed, only this process is left to do so.
  const exit = (): never => {
    if (!isRunning(sessionPid)) folder.remove()
    process.exit(0)
  }
  let orphanedChecks = 0
  setInterval(() => {
    // A host that has died leaves us with another parent, which is not ours to end.
    if (process.ppid !== hostPid || !isRunning(hostPid)) exit()
    if (!isRunning(sessionPid)) process.kill(hostPid, orphanedChecks++ < POLITE_CHECKS ? "SIGTERM" : "SIGKILL")
  }, SESSION_CHECK_MS)
  process.on("uncaughtException", exit).on("SIGINT", exit).on("SIGTERM", exit)
  process.stdin.on("close", exit)

  await serveOn(
    { input: process.stdin, output: process.stdout },
    { instructions: "", offersChannel: false, list: () => tools.list(), call: (name, args) => tools.call(name, args) },
  )
}
