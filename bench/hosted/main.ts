/** A measure's part inside the network namespace: `MEASURE HOST quick|full`. Prints its figures as JSON. */
import { readdirSync, readlinkSync } from "node:fs"
import type { HostId } from "@crosstalk/test/hosts/release"
import { Workplace } from "@crosstalk/test/hosts/workplace"
import { Machine, stopAll } from "@crosstalk/test/machine"
import { sharedProject } from "@crosstalk/test/project"
import { removeScratch } from "@crosstalk/test/scratch"
import { until } from "@crosstalk/test/until"
import { timePlugin } from "./plugin.ts"
import { timeWake } from "./wake.ts"

const [measure, host, length] = process.argv.slice(2)
const [paul, marie] = [new Machine(), new Workplace(host as HostId, [sharedProject()()])]
try {
  await paul.join((await paul.relay()).link, "Paul")
  const session = await paul.session()
  await marie.joinWithPlugin(await paul.invite(), "Marie")
  await marie.open()
  console.log(JSON.stringify(await (measure === "wake" ? timeWake : timePlugin)(session, marie, length === "quick")))
} finally {
  await marie.close()
  await stopAll()
  // A child of Copilot CLI outlives it for a moment, and writes its log into the folders that are about to be removed.
  await until(() => !readdirSync("/proc").some((pid) => worksIn(pid, marie.cwd)))
  removeScratch()
}

function worksIn(pid: string, folder: string): boolean {
  try {
    return readlinkSync(`/proc/${pid}/cwd`) === folder
  } catch {
    return false
  }
}
