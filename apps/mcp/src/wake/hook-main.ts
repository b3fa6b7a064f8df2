/** The plugin's command hooks: `arm EVENT HOME` and `wait EVENT HOME`. Bundled alone, to start quickly. */
import { isRunning } from "@crosstalk/client/platform"
import { readSettings } from "@crosstalk/client/settings"
import { isHeadless } from "../host/claude.ts"
import { Doorstep } from "./doorstep.ts"

const WAKE_EXIT_CODE = 2
const HOST_CHECK_MS = 2000

const [action, hookEventName, installedHome] = process.argv.slice(2)
const { home, host, wake } = readSettings(installedHome)

// A headless run waits for its hooks before it exits, and has no idle time to be woken in.
if (wake !== "channel" && !isHeadless(host)) {
  const doorstep = new Doorstep(home, host.pid)
  if (action === "arm") arm(doorstep)
  else wait(doorstep)
}

function arm(doorstep: Doorstep): void {
  doorstep.fitBell()
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, watchPaths: [doorstep.bell] } }))
}

function wait(doorstep: Doorstep): void {
  const look = (): void => {
    if (doorstep.waiterPid !== process.pid || !isRunning(host.pid)) process.exit(0)
    const notice = doorstep.collect()
    if (!notice) return
    watcher.close()
    clearInterval(timer)
    process.exitCode = WAKE_EXIT_CODE
    process.stderr.write(notice)
  }
  doorstep.becomeWaiter()
  const watcher = doorstep.watch(look)
  const timer = setInterval(look, HOST_CHECK_MS)
  look()
}
