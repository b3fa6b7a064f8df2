import { execFileSync } from "node:child_process"
import { basename, dirname } from "node:path"
import { findBinary } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"

/**
 * The host's process id, as its hooks know it. `CLAUDE_CODE_SHELL_PREFIX` puts wrappers between the host and the server,
 * but not its hooks. A wrapper is handed the server's command, so the host is the nearest ancestor without it.
 */
export function hostBehindWrappers({ host, searchPath, shellPrefixed }: Settings, script: string): number {
  const ps = shellPrefixed && findBinary("ps", searchPath)
  if (!ps) return host.pid
  // The rest of the path may have been quoted.
  const mark = `${basename(dirname(script))}/${basename(script)}`
  for (let pid = host.pid; ; ) {
    const line = execFileSync(ps, ["-ww", "-o", "ppid=", "-o", "args=", "-p", String(pid)], { encoding: "utf8" })
    if (!line.includes(mark)) return pid
    pid = Number.parseInt(line, 10)
  }
}
