/** The command hook of Codex, Copilot CLI and Gemini CLI: `HOST HOOK HOME`. */
import { json } from "node:stream/consumers"
import { readSettings } from "@crosstalk/client/settings"
import { report } from "../hosts/bridged/client.ts"
import type { Outcome } from "../hosts/bridged/events.ts"
import { codexHooks } from "../hosts/codex/hooks.ts"
import { copilotHooks } from "../hosts/copilot/hooks.ts"
import { geminiHooks } from "../hosts/gemini/hooks.ts"

const DIALECTS = { codex: codexHooks, copilot: copilotHooks, gemini: geminiHooks }

const [host, hook = "", installedHome] = process.argv.slice(2)
const dialect = DIALECTS[host as keyof typeof DIALECTS]

async function answer(): Promise<Outcome> {
  const read = dialect.read(hook, (await json(process.stdin)) as never)
  return read ? report(readSettings(installedHome).home, read.key, read.event) : {}
}

// A host runs the tool if its hook fails.
const outcome = await answer().catch((error: Error) => {
  if (hook !== dialect.guardingHook) throw error
  return { refusal: `crosstalk could not check this call (${error.message}). Tell your user to run crosstalk doctor.` }
})
console.log(JSON.stringify(dialect.write(hook, outcome)))
