import { spawnSync } from "node:child_process"
import { findBinary } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"

/** Copilot CLI and Gemini CLI tell a server nothing of `-p`, with which they run one prompt and end. */
export function runsOnePrompt({ host, searchPath }: Settings): boolean {
  const ps = findBinary("ps", searchPath)
  const command = ps && spawnSync(ps, ["-ww", "-o", "args=", "-p", String(host.pid)], { encoding: "utf8" }).stdout
  return / (-p|--prompt)[ =]/.test(command ?? "")
}
