import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { DAY_MS } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { pruneDaily } from "../../packages/client/src/store/prune.ts"
import { ReadIds } from "../../packages/client/src/store/read-ids.ts"
import { Machine } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

function age(path, days) {
  const time = new Date(Date.now() - days * DAY_MS)
  utimesSync(path, time, time)
}

function put(home, path, daysOld = 0, content = "") {
  mkdirSync(dirname(join(home, path)), { recursive: true })
  writeFileSync(join(home, path), content)
  age(join(home, path), daysOld)
}

function newHome() {
  const home = scratchFolder("home")
  put(home, "identity.json")
  return home
}

const pruneAfter = (home, days) =>
  pruneDaily(home, {
    now: Date.now() + days * DAY_MS,
    retentionMs: 90 * DAY_MS,
    trusted: () => ["friend"],
    isAddressable: (person) => person === "friend",
  })

const today = Math.floor(Date.now() / DAY_MS)
const PRUNED = [
  ...["refused/1-a.json", "outbox/1-a.json.damaged", "outbox/1-a.json.x.tmp", `sent/${today}/1-a.json`],
  ...["registrations/a.json", "taken/a.json", "trusted/former.json", "session-names/former.json", "codes/a.json"],
  ...["notices/1", "notify/a", "wake-trace/a", "people/a.json.x.tmp", "identity.json.x.tmp", "status-line.1.tmp"],
  ...["read-while-away", "answered-while-away.0123456789abcdef"],
]
const KEPT = [
  ...["keys.json", "attention.json", "outbox/2-b.json", "people/a.json", "rooms/a.json", "trusted/friend.json"],
  ...["session-names/friend.json", "retired-1/refused/1-a.json", "history/a.tmp", "status-line", "thesis.doc.1.tmp"],
]

test("nothing fresh is pruned; in time all is, but for what a user could lose by it", async () => {
  const home = newHome()
  const present = () => [...PRUNED, ...KEPT].filter((path) => existsSync(join(home, path)))
  for (const path of [...PRUNED, ...KEPT]) put(home, path)
  await pruneAfter(home, 1)
  expect(present()).toEqual([...PRUNED, ...KEPT])
  await pruneAfter(home, 4000)
  expect(present()).toEqual(KEPT)
  expect(existsSync(join(home, "notify"))).toBe(true)
  expect(readdirSync(join(home, "pruned"))).toHaveLength(1)
  expect(existsSync(join(home, "client.log"))).toBe(false)
})

test("it runs once a day, and a step that fails is logged and stops no other", async () => {
  const home = newHome()
  await pruneAfter(home, 0)
  put(home, "codes/a.json", 9)
  put(home, "read")
  await pruneAfter(home, 0)
  expect(readdirSync(join(home, "codes"))).toEqual(["a.json"])
  await pruneAfter(home, 1)
  expect(readdirSync(join(home, "codes"))).toEqual([])
  expect(existsSync(join(home, "client.log"))).toBe(true)
})

test("an id is remembered for the retention and a month, and forgotten within twice that", async () => {
  const home = newHome()
  const ids = new ReadIds(home)
  const idOf = (day) => `ab${String(day).padStart(14, "0")}.0`
  for (let day = 0; day <= 500; day += 10) {
    ids.add([idOf(day)])
    age(join(home, "read", "ab.ids"), -day)
    await pruneAfter(home, day)
    for (let earlier = 0; earlier <= day; earlier += 10) {
      if (day - earlier < 120) expect(ids.has(idOf(earlier))).toBe(true)
      if (day - earlier > 260) expect(ids.has(idOf(earlier))).toBe(false)
    }
  }
})

test("an old build of the plugin goes only when no session from its time is left", async () => {
  const home = newHome()
  const [old, current] = ["a", "b"].map((letter) => letter.repeat(12))
  const builds = () => [old, current].filter((build) => existsSync(join(home, "claude-plugin", build)))
  for (const build of [old, current]) {
    put(home, `claude-plugin/${build}/server.mjs`)
    age(join(home, "claude-plugin", build), 50)
  }
  put(home, "claude-plugin/.claude-plugin/marketplace.json", 40, JSON.stringify({ source: `./${current}` }))
  put(home, `run/${process.pid}/a.owner`, 45)
  await pruneAfter(home, 0)
  expect(builds()).toEqual([old, current])
  rmSync(join(home, "run"), { recursive: true })
  await pruneAfter(home, 1)
  expect(builds()).toEqual([current])
})

onEachDatabase(
  (newRelay) => {
    test("a command and a session each prune by themselves, by the relay's own retention", async () => {
      const relay = await newRelay({ env: { CROSSTALK_RETENTION_DAYS: "365" } })
      const { paul, marie } = await relay.paired("paul", "marie")
      for (const { home } of [paul, marie]) {
        put(home, "read/aa.ids.old", 300)
        put(home, "read/bb.ids.old", 400)
      }
      const machine = new Machine()
      machine.env.CROSSTALK_HOME = paul.home
      await machine.json("peers")
      await marie.session({ timing: { pruneMs: 20 } })
      for (const { home } of [paul, marie])
        await expect.poll(() => readdirSync(join(home, "read"))).toEqual(["aa.ids.old"])
    })
  },
  ["embedded"],
)
