import { type ChildProcess, execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"
import { findBinary, invocation } from "@crosstalk/client/platform"
import { currentSearchPath } from "@crosstalk/client/settings"

/** After SIGTERM, a host takes itself off its list of running sessions. */
const EXIT_PATIENCE_MS = 2000

const STAND_IN_PROMPT = "A question is waiting. Call the question tool."

/** Runs a headless host to its end, or until `stop` fires. Nothing that it started outlives it. */
export async function runToEnd(
  host: string,
  words: string[],
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
  stop: AbortSignal,
): Promise<{ output: string; ending: string }> {
  stop.throwIfAborted()
  const [program, args, options] = invocation(host, words)
  // In a process group of its own, which its server and that server's git share.
  const child = spawn(program, args, { ...options, cwd, env, detached: process.platform !== "win32" })
  let killing: NodeJS.Timeout | undefined
  const end = (): void => {
    signalTree(child, "SIGTERM")
    killing = setTimeout(signalTree, EXIT_PATIENCE_MS, child, "SIGKILL")
  }
  stop.addEventListener("abort", end)
  child.on("exit", () => signalTree(child, "SIGKILL"))
  // If it ends before reading its input, its exit status says why.
  child.stdin.on("error", () => {}).end(STAND_IN_PROMPT)
  try {
    const [output, errors, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ])
    return { output, ending: `ended with ${signal ?? `status ${code}`}. ${errors}` }
  } finally {
    stop.removeEventListener("abort", end)
    clearTimeout(killing)
  }
}

function signalTree({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return
  if (process.platform === "win32") {
    const taskkill = findBinary("taskkill", currentSearchPath())
    if (taskkill && exitCode === null)
      execFile(taskkill, ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => {})
    return
  }
  try {
    process.kill(-pid, signal)
  } catch {
    // The group has already ended.
  }
}
