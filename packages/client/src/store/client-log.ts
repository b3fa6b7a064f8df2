/** Failures that nobody is told of. It holds our own fixed words and error codes, and never an error's text. */
import { appendFileSync, renameSync, statSync } from "node:fs"
import { constants } from "node:os"
import { MINUTE_MS, Refused } from "@crosstalk/protocol"
import { VERSION } from "../base/version.ts"
import { PRIVATE_FILE } from "./files.ts"
import { homePath } from "./home.ts"

const MAX_LOG_BYTES = 256 * 1024
/** A retry loop would otherwise push everything else out of the log. */
const REPEAT_AFTER_MS = MINUTE_MS
const BUILT_IN_ERRORS = [TypeError, RangeError, SyntaxError]

/** Accepts only a string literal, so that no text from outside can be logged as a step's name. */
type Fixed<Step extends string> = string extends Step ? never : Step

const lastLoggedAt = new Map<string, number>()

/** Never throws. Each line is one append, so the lines of many processes do not mix. */
export function logFailure<Step extends string>(home: string, step: Fixed<Step>, error: unknown): undefined {
  try {
    const entry = `${step}: ${codeOf(error)}`
    const path = homePath(home, "log")
    const now = Date.now()
    if (Math.abs(now - (lastLoggedAt.get(path + entry) ?? 0)) < REPEAT_AFTER_MS) return
    lastLoggedAt.set(path + entry, now)
    appendFileSync(path, `${new Date(now).toISOString()} ${VERSION} ${process.pid} ${entry}\n`, { mode: PRIVATE_FILE })
    if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, homePath(home, "olderLog"))
  } catch {
    // The disk is full or the home is gone, and there is nowhere else to say so.
  }
}

/** For `catch`: logs the failure and goes on. */
export function logged<Step extends string>(home: string, step: Fixed<Step>): (error: unknown) => undefined {
  return (error) => logFailure<Step>(home, step, error)
}

/** For a write that the work can go on without, as on a full disk. Logs a failure, and says whether it worked. */
export function tryWrite<Step extends string>(home: string, step: Fixed<Step>, write: () => void): boolean {
  try {
    write()
    return true
  } catch (error) {
    logFailure<Step>(home, step, error)
    return false
  }
}

function codeOf(error: unknown): string {
  if (error instanceof Refused) {
    const { refusal } = error
    const errno = refusal.code === "unreachable" ? errnoIn(refusal.cause) : undefined
    return errno ? `${refusal.code} ${errno}` : refusal.code
  }
  const errno = errnoIn(String((error as NodeJS.ErrnoException | undefined)?.code))
  return errno ?? BUILT_IN_ERRORS.find((kind) => error instanceof kind)?.name ?? "failed"
}

function errnoIn(text: string): string | undefined {
  const [word = ""] = text.split(/\W/, 1)
  return Object.hasOwn(constants.errno, word) ? word : undefined
}
