import { once } from "node:events"
import { setTimeout as pause } from "node:timers/promises"
import { oneLine, shortened } from "@crosstalk/client"
import { SECOND_MS } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"
import { briefFor } from "./brief.ts"
import { RunFolder, type StandInJob } from "./run-folder.ts"

export type { StandInJob }

export interface Command {
  command: string
  args: string[]
}

export interface HeadlessRun {
  brief: string
  /** The host must start it as its own child: if the session dies, the server ends its parent. */
  server: Command
  /** Private, and removed after the run. The host runs here, away from the project's settings, and may add files. */
  folder: string
  maxTurns: number
}

/**
 * The host's part: runs its model with no tools but those of `server`, and gives its final text. Rejects if it cannot
 * start or fails. Ends the whole process tree when `stop` fires.
 */
export type RunHeadless = (run: HeadlessRun, stop: AbortSignal) => Promise<string>

export interface StandInHost {
  runHeadless: RunHeadless
  toolServer: Command
}

export type StandInResult = { answer: string } | { passed: "cannot_tell" | "failed" | "timed_out"; cause?: string }

const MAX_TURNS = 12
const MAX_CAUSE_CHARS = 300
const PASS_CHECK_MS = 50
/** How long a stopped host has to end, before its folder is removed anyway. */
const END_PATIENCE_MS = 5 * SECOND_MS

/** Never rejects. A `cause` is for the owner: it can hold the host's error message. */
export async function runStandIn(
  job: StandInJob,
  host: StandInHost,
  timeLimitMs: number,
  stop: AbortSignal,
): Promise<StandInResult> {
  try {
    stop.throwIfAborted()
    const folder = RunFolder.create()
    // A session that is closing may exit before the host has.
    const remove = (): void => folder.remove()
    process.on("exit", remove)
    try {
      folder.writeJob(job)
      const run: HeadlessRun = {
        brief: briefFor(job.owner, job.asker, MAX_TURNS),
        server: { ...host.toolServer, args: [...host.toolServer.args, folder.path] },
        folder: folder.path,
        maxTurns: MAX_TURNS,
      }
      const result = await supervise((end) => host.runHeadless(run, end), folder, timeLimitMs, stop)
      if (folder.has("passed")) return { passed: "cannot_tell" }
      if ("answer" in result && !folder.has("question-read")) return failure("it did not read the question")
      return result
    } finally {
      process.off("exit", remove)
      remove()
    }
  } catch (error) {
    return failure(error)
  }
}

/** Waits for the host's text, a pass, the time limit or `stop`, and then for the host to be gone. */
async function supervise(
  start: (end: AbortSignal) => Promise<string>,
  folder: RunFolder,
  timeLimitMs: number,
  stop: AbortSignal,
): Promise<StandInResult> {
  const end = new AbortController()
  const finished = start(end.signal).then(resultOf, failure)
  const { signal } = end
  const passed = async (): Promise<StandInResult> => {
    while (!folder.has("passed")) await pause(PASS_CHECK_MS, undefined, { signal })
    return { passed: "cannot_tell" }
  }
  try {
    return await Promise.race([
      finished,
      passed(),
      pause<StandInResult>(timeLimitMs, { passed: "timed_out" }, { signal }),
      once(stop, "abort", { signal }).then(() => failure("it was stopped")),
    ])
  } finally {
    end.abort()
    await Promise.race([finished, pause(END_PATIENCE_MS, undefined, { ref: false })])
  }
}

function resultOf(text: string): StandInResult {
  return text.trim() ? { answer: text.trim() } : failure("it gave no answer")
}

function failure(cause: unknown): StandInResult {
  return { passed: "failed", cause: shortened(oneLine(explain(cause)).trim(), MAX_CAUSE_CHARS) }
}
