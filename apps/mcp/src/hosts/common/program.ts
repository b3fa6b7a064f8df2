import { execFile } from "node:child_process"
import { promisify } from "node:util"
import { invocation } from "@crosstalk/client/platform"
import { failure } from "@crosstalk/protocol"
import type { HostId } from "./names.ts"

const COMMAND_TIMEOUT_MS = 60_000

/** Runs one of a host's own commands, and gives what it printed. */
export async function runHost(path: string, args: string[]): Promise<string> {
  const [program, words, options] = invocation(path, args)
  const running = promisify(execFile)(program, words, { ...options, timeout: COMMAND_TIMEOUT_MS })
  running.child.stdin?.end()
  return (await running).stdout
}

/** Gives a way to run `HOST plugin …`, whose failure quotes the host. */
export function pluginCommand(host: HostId): (path: string, ...args: string[]) => Promise<string> {
  return (path, ...args) =>
    runHost(path, ["plugin", ...args]).catch((error: Error & { stderr?: string; stdout?: string }) => {
      const said = (error.stderr || error.stdout || error.message).trim()
      throw failure("program_failed", `\`${host} plugin ${args.join(" ")}\` failed: ${said}`)
    })
}
