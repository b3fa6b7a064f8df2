/** The plugin's `PermissionRequest` hook: `HOME`. With approvals off, it loads nothing and ends at once. */
import { readSettings } from "@crosstalk/client/settings"
import { isHeadless } from "../hosts/claude/program.ts"

const settings = readSettings(process.argv[2])

// A headless run has no dialog beside this one, and would wait for it for ever.
if (settings.approvals && !isHeadless(settings.host)) {
  const { relayPrompt } = await import("../hosts/claude/approval-hook.ts")
  await relayPrompt(settings).catch((error: Error) => console.error(`crosstalk: ${error.message}`))
}
