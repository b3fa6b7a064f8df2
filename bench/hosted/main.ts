/** A measure's part inside the network namespace: `MEASURE HOST quick|full`. Prints its figures as JSON. */
import type { HostId } from "@crosstalk/test/hosts/release"
import { Workplace } from "@crosstalk/test/hosts/workplace"
import { Machine, stopAll } from "@crosstalk/test/machine"
import { sharedProject } from "@crosstalk/test/project"
import { removeScratch } from "@crosstalk/test/scratch"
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
  removeScratch()
}
