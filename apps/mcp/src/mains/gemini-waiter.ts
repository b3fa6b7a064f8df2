/** Runs in the background of Gemini CLI's shell, and wakes it by ending: `HOME HOST_PID`. */
import { isRunning } from "@crosstalk/client/platform"
import { readSettings } from "@crosstalk/client/settings"
import { keepListening } from "../hosts/bridged/client.ts"
import { geminiKey } from "../hosts/gemini/hooks.ts"

const HOST_CHECK_MS = 2000

const [installedHome, hostPid] = process.argv.slice(2)

// It outlasts a dead server, since its end would cost the model a turn.
setInterval(() => isRunning(Number(hostPid)) || process.exit(0), HOST_CHECK_MS)

keepListening(readSettings(installedHome).home, () => geminiKey(Number(hostPid)), {
  // Once the reply to the server has been written.
  wake: async ({ notice }) => void setImmediate(() => process.stdout.write(`${notice}\n`, () => process.exit(0))),
})
