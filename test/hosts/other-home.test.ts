import { join } from "node:path"
import { expect, test } from "vitest"
import { repository, scratchFolder } from "../support/scratch.ts"
import { HOST_IDS } from "./support/release.ts"
import { Workplace } from "./support/workplace.ts"

test.for(HOST_IDS)("another home takes the plugin in %s only after a yes, and says so", async (host) => {
  const place = new Workplace(host, [repository("api")])
  await place.json("install", host)
  const env = { CROSSTALK_HOME: join(scratchFolder("second"), "crosstalk") }

  const refused = await place.run(["install", host], { env })
  expect(refused.code).toBe(1)
  expect(refused.stderr).toContain(`belongs to another home, ${place.home}.`)

  const moved = await place.run(["install", host, "--yes"], { env })
  expect(moved.stdout, moved.stderr).toContain(`no longer uses ${place.home}.`)
  const removed = await place.run(["uninstall", host])
  expect(removed.stderr).toContain(`installed from another home, ${env.CROSSTALK_HOME}.`)
})
