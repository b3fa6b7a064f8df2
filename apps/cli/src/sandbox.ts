/** Claude Code's sandbox keeps a shell from writing the home folder, and from most of the network. */
import { readSettings } from "@crosstalk/client/settings"

const FIX = `This shell is in Claude Code's sandbox. The crosstalk tools run outside it, so use those. To allow the command too, the user can add "crosstalk *" to "sandbox.excludedCommands" in Claude Code's settings.`

/** What to do about a failure with this code, if the sandbox may have caused it. */
export function sandboxFix(code: string): string | undefined {
  return readSettings().sandboxed && ["file_failed", "unreachable"].includes(code) ? FIX : undefined
}
