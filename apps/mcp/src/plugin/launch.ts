import { join } from "node:path"
import { POSIX_SHELL } from "@crosstalk/client/platform"
import type { Command } from "@crosstalk/session"

export const LAUNCHER = "launch.sh"

/**
 * How to run a script with `node`, or with another Node once that one is gone. `folder` holds the plugin's files. Paths
 * are passed as arguments, so no shell reads one as code.
 */
export function launch(folder: string, node: string, script: string, ...args: string[]): Command {
  return POSIX_SHELL
    ? { command: POSIX_SHELL, args: [join(folder, LAUNCHER), node, script, ...args] }
    : { command: node, args: [script, ...args] }
}
