import { join } from "node:path"
import { setFlagsFromString } from "node:v8"
import { runBundle } from "@crosstalk/client/code-cache"
import type { Settings } from "@crosstalk/client/settings"

/**
 * A person has many sessions, and each is mostly idle: keep the heap small, and optimise only tight loops. Without
 * these a session takes a third more memory (`npm run bench -- footprint`). They only tune heuristics, so V8 takes them
 * after its start. A flag that changes how it collects would crash it.
 */
const LEAN_ENGINE = [
  "--optimize-for-size --semi-space-growth-factor=1 --heap-growing-percent=200",
  "--max-optimized-bytecode-size=200 --no-turbo-inlining",
].join(" ")

/** About when the host has its list of tools. Saving the bytecode any later would leave this process 4 MiB larger. */
const SAVE_AFTER_MS = 100

/** Serves a session on standard input and output. `bundle` is the folder of the plugin's files. */
export function startSession(bundle: string, settings: Settings): Promise<never> {
  // First, since V8 takes only bytecode that was made under the same flags.
  setFlagsFromString(LEAN_ENGINE)
  const session = runBundle<typeof import("./index.ts")>(
    join(bundle, "session.js"),
    settings.home,
    "session",
    SAVE_AFTER_MS,
  )
  return session.serveStdio(settings)
}
