/** The plugin's command hooks: `arm EVENT HOME` and `wait EVENT HOME`. Bundled alone, to start quickly. */
import { isRunning } from "@crosstalk/client/platform"
import { readSettings } from "@crosstalk/client/settings"
import { HookMailbox } from "../hosts/claude/hook-mailbox.ts"
import { isEmbedded, isHeadless } from "../hosts/claude/program.ts"

const WAKE_EXIT_CODE = 2
const HOST_CHECK_MS = 2000

const [action, hookEventName, installedHome] = process.argv.slice(2)
const { home, host, wake } = readSettings(installedHome)

// `claude -p` waits for its hooks, so none may linger where the host might be one. There the bell does all the waking.
if (wake !== "channel" && !isHeadless(host)) {
  const mailbox = new HookMailbox(home, host.pid)
  if (action === "arm") arm(mailbox)
  else if (!isEmbedded(host)) wait(mailbox)
  else if (hookEventName === "FileChanged") handOver(mailbox)
}

function arm(mailbox: HookMailbox): void {
  mailbox.fitBell()
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, watchPaths: [mailbox.bell] } }))
}

function wait(mailbox: HookMailbox): void {
  const look = (): void => {
    if (mailbox.waiterPid !== process.pid || !isRunning(host.pid)) process.exit(0)
    if (!handOver(mailbox)) return
    watcher.close()
    clearInterval(timer)
  }
  mailbox.becomeWaiter()
  const watcher = mailbox.watch(look)
  const timer = setInterval(look, HOST_CHECK_MS)
  look()
}

/** Says whether there was a notice. The host gets it when this process ends. */
function handOver(mailbox: HookMailbox): boolean {
  const notice = mailbox.collect()
  if (!notice) return false
  process.exitCode = WAKE_EXIT_CODE
  process.stderr.write(notice)
  return true
}
