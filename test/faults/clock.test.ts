import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { DAY_MS, decodeUnverified, EntryFrame, HOUR_MS } from "@crosstalk/protocol"
import { afterEach, expect, inject, test } from "vitest"
import { Machine, stopAll } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

afterEach(stopAll)

/** Every process on it finds the clock wrong by this much. */
function machineWithClock(offMs: number): Machine {
  const script = join(scratchFolder("clock"), "clock.mjs")
  writeFileSync(
    script,
    `const TrueDate = Date
    globalThis.Date = class extends TrueDate {
      constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])) }
      static now() { return TrueDate.now() + ${offMs} }
      static [Symbol.hasInstance](value) { return value instanceof TrueDate }
    }`,
  )
  const machine = new Machine()
  machine.env.NODE_OPTIONS = `--import ${pathToFileURL(script)}`
  return machine
}

onEachDatabase(
  (newRelay) => {
    test.for([
      ["ahead", DAY_MS],
      ["behind", -DAY_MS],
    ] as const)("a machine whose clock is a day %s joins, is told of mail, and gives true ages", async ([, offMs]) => {
      const relay = await newRelay()
      const { paul } = await relay.paired("paul")
      const machine = await machineWithClock(offMs).join(await paul.invite(), "Marie")
      const marie = await machine.session({ env: { CROSSTALK_WAKE: "channel" } })

      expect(await marie.use("send", { to: "paul", text: "first" })).toMatch(/^stored/)
      await paul.send("marie", "hello")
      await expect.poll(() => marie.notices).toHaveLength(1)
      expect(await marie.use("read")).toMatch(/\(just now\)[\s\S]*hello/)

      await relay.stop()
      expect(await marie.use("send", { to: "paul", text: "second" })).toMatch(/^queued/)
      relay.passTime(2.5 * HOUR_MS)
      await relay.start()
      await marie.use("send", { to: "paul", text: "third" })
      expect((await marie.use("read", { sent: true })).match(/\(sent .*\)/g)).toEqual([
        "(sent just now)",
        "(sent just now)",
        "(sent 2 h ago)",
      ])

      const messages = await paul.peek()
      expect(messages.map(({ message }) => message.content.text)).toEqual(["first", "second", "third"])
      // Only the one that waited reads as late.
      expect(messages.map(({ writtenAt }) => writtenAt !== undefined)).toEqual([false, true, false])
      // A log entry is signed with the machine's own time, which shows that her clock really was wrong.
      const [created] = paul.parts.contacts.peers()[0].entries
      const { at } = decodeUnverified("person-entry", EntryFrame, created).payload
      expect(Math.abs(at - offMs - Date.now())).toBeLessThan(HOUR_MS)
    })
  },
  [inject("postgresUrl") ? "PostgreSQL" : "embedded"],
)
