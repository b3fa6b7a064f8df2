/** The plugin's command hooks: `arm EVENT HOME` and `wait EVENT HOME`. Bundled alone, to start quickly. */
import { isRunning } from "@crosstalk/client/platform"
import { readSettings } from "@crosstalk/client/settings"
import { Doorstep } from "./doorstep.ts"
import { isEmbedded, isHeadless } from "./program.ts"

const WAKE_EXIT_CODE = 2
const HOST_CHECK_MS = 2000

const [action, hookEventName, installedHome] = process.argv.slice(2)
const { home, host, wake } = readSettings(installedHome)

// `claude -p` waits for its hooks, so none may linger where the host might be one. There the bell does all the waking.
if (wake !== "channel" && !isHeadless(host)) {
  const doorstep = new Doorstep(home, host.pid)
  if (action === "arm") arm(doorstep)
  else if (!isEmbedded(host)) wait(doorstep)
  else if (hookEventName === "FileChanged") handOver(doorstep)
}

function arm(doorstep: Doorstep): void {
  doorstep.fitBell()
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, watchPaths: [doorstep.bell] } }))
}

function wait(doorstep: Doorstep): void {
  const look = (): void => {
    if (doorstep.waiterPid !== process.pid || !isRunning(host.pid)) process.exit(0)
    if (!handOver(doorstep)) return
    watcher.close()
    clearInterval(timer)
  }
  doorstep.becomeWaiter()
  const watcher = doorstep.watch(look)
  const timer = setInterval(look, HOST_CHECK_MS)
  look()
}

/** Says whether there was a notice. The host gets it when this process ends. */
function handOver(doorstep: Doorstep): boolean {
  const notice = doorstep.collect()
  if (!notice) return false
  process.exitCode = WAKE_EXIT_CODE
  process.stderr.write(notice)
  return true
}
