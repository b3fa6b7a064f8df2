import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { Machine, stopAll } from "../support/machine.ts"
import { sharedProject, write } from "../support/project.ts"
import { readyDatabase } from "../support/relay.ts"
import { PATIENCE_MS, type Seat, Workplace } from "./support/workplace.ts"

const WARNING = /app\.js line 2 conflicts with paul.+s unmerged work/

const clone = sharedProject()
const paul = new Machine(undefined, clone())

beforeAll(async () => {
  await paul.join((await paul.relay(readyDatabase())).link, "Paul")
  write(paul.cwd, { "app.js": "one\nhis\nthree\n" })
  await (await paul.session()).hook("Stop")
})
afterAll(stopAll)

test.each(["claude", "codex"] as const)(
  "in %s, the model and the human are each told of a conflict once",
  { timeout: 4 * PATIENCE_MS },
  async (host) => {
    const place = new Workplace(host, [clone()])
    onTestFinished(() => place.close())
    await place.joinWithPlugin(await paul.invite(), `on${host}`)
    await place.open()
    const [seat] = place.seats as [Seat]
    const step = (): Promise<string> => {
      seat.calls("peers")
      return seat.hears()
    }
    await seat.prompts("change the second line")
    write(seat.folder, { "app.js": "one\nhers\nthree\n" })
    await expect.poll(step, { timeout: PATIENCE_MS }).toMatch(WARNING)
    await seat.terminal.sees(WARNING)

    write(seat.folder, { "app.js": "one\nhers again\nthree\n" })
    expect(await step()).not.toMatch(WARNING)
    seat.says("Paul is changing that line too.")
    await seat.terminal.sees("Paul is changing that line too.")
    expect(await seat.prompts("carry on")).not.toMatch(WARNING)
    expect(seat.terminal.screen().match(new RegExp(WARNING, "g"))).toHaveLength(1)
  },
)
