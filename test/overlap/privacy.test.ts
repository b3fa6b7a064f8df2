import {
  DAY_MS,
  type Footprint,
  type FootprintFile,
  MAX_FOOTPRINT_FILES,
  MAX_FOOTPRINT_HUNKS,
  MAX_FOOTPRINTS_PER_PERSON,
  randomId,
} from "@crosstalk/protocol"
import { expect, test } from "vitest"
import type { Person } from "../support/person.ts"
import { sharedProject } from "../support/project.ts"
import { onEachDatabase, type TestRelay } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { git } from "../support/scratch.ts"
import { edit, look, overlapsOf, source } from "./support.ts"

const clone = sharedProject("payroll", { "salaries.ts": source() })
const [his, hers] = [clone(), clone()]
edit(his, "salaries.ts", { 5: "a raise for him" })
edit(hers, "salaries.ts", { 5: "a raise for her" })

interface Row {
  checkout: string
  repos: string[]
  sealed: string
}

async function storedFor(relay: TestRelay, { id }: Person): Promise<Row[]> {
  return ((await relay.query(`select checkout, repos, sealed from footprints where person = '${id}'`)) ?? []) as Row[]
}

onEachDatabase(
  (newRelay) => {
    test("a footprint is for peers alone, lasts a week, and goes when its repository is hidden", async () => {
      const relay = await newRelay()
      const { paul, marie, li } = await relay.paired("paul", "marie", "li")
      await gather("lobby", paul, [marie, li])
      await look(marie, hers)
      const [row] = (await storedFor(relay, marie)) as [Row]
      const base = git(hers, "rev-parse", "HEAD:salaries.ts")
      expect(await relay.dump()).not.toMatch(new RegExp(`payroll|salaries|a raise|${base}`))
      const opened = JSON.stringify(await paul.parts.presenceKeys.openFootprint(marie.id, row.sealed))
      expect(opened).toContain(base)
      expect(opened).not.toMatch(/payroll|salaries|a raise/)
      const listedTo = async ({ parts }: Person): Promise<number> =>
        (await parts.connection.request("footprint.list", { repos: row.repos, have: [] })).footprints.length
      expect([await listedTo(paul), await listedTo(li)]).toEqual([1, 0])
      expect(await li.parts.presenceKeys.openFootprint(marie.id, row.sealed)).toBeUndefined()

      const { attention } = marie.again(hers).account
      await attention.hide(true)
      expect(await storedFor(relay, marie)).toEqual([])
      // As a session would that has not heard yet.
      await marie.parts.connection.request("footprint.put", row)
      expect(await storedFor(relay, marie)).toEqual([])
      await attention.hide(false)
      await marie.parts.contacts.sync()
      await look(marie, hers)
      relay.passTime(6 * DAY_MS)
      expect(await overlapsOf(paul, his)).toEqual(["marie salaries.ts 5-5"])
      relay.passTime(DAY_MS)
      expect(await overlapsOf(paul, his)).toEqual([])
    })

    test("one person keeps a bounded number of footprints, at a bounded rate, and large ones come in pages", async () => {
      const relay = await newRelay()
      const { paul, marie } = await relay.paired("paul", "marie")
      await look(marie, hers)
      const [{ repos }] = (await storedFor(relay, marie)) as [Row]
      const put = (bytes: number): Promise<unknown> =>
        marie.parts.connection.request("footprint.put", {
          checkout: `${randomId()}______`,
          repos,
          sealed: "x".repeat(bytes),
        })
      for (let count = 0; count < 8; count++) await put(250_000)
      expect(await overlapsOf(paul, his)).toEqual(["marie salaries.ts 5-5"])
      for (let count = 0; count < MAX_FOOTPRINTS_PER_PERSON; count++) await put(1)
      expect(await storedFor(relay, marie)).toHaveLength(MAX_FOOTPRINTS_PER_PERSON)
      await expect(put(400_000)).rejects.toMatchObject({ refusal: { code: "malformed_frame" } })
      const flood = async (): Promise<void> => {
        for (let count = 0; count < 20; count++) await put(250_000)
      }
      await expect(flood()).rejects.toMatchObject({ refusal: { code: "too_fast" } })
    })
  },
  ["PostgreSQL"],
)

onEachDatabase(
  (newRelay) => {
    test("a former peer cannot open a later footprint, even if the relay hands it over", async () => {
      const relay = await newRelay()
      const { paul, marie, li } = await relay.paired("paul", "marie", "li")
      const opens = async (): Promise<boolean> => {
        await look(paul, his)
        const [{ sealed }] = (await storedFor(relay, paul)) as [Row]
        return (await li.parts.presenceKeys.openFootprint(paul.id, sealed)) !== undefined
      }
      expect(await opens()).toBe(true)
      // Li's client is not told, and keeps the keys that it has.
      relay.wire.freeze(li.id)
      await paul.account.peers.unpair("li", yes)
      expect(await opens()).toBe(false)
      await expect.poll(() => overlapsOf(marie, hers)).toEqual(["paul salaries.ts 5-5"])
    })

    test("a peer's footprint is used up to the limits, and ignored if it is past them or malformed", async () => {
      const relay = await newRelay()
      const { paul, marie } = await relay.paired("paul", "marie")
      await look(marie, hers)
      const [row] = (await storedFor(relay, marie)) as [Row]
      const honest = (await marie.parts.presenceKeys.openFootprint(marie.id, row.sealed)) as Footprint
      const [file] = honest.files as [FootprintFile]
      const seen = async (change: Partial<Footprint>): Promise<string[]> => {
        const sealed = await marie.parts.presenceKeys.sealFootprint({ ...honest, ...change })
        await marie.parts.connection.request("footprint.put", { ...row, sealed })
        return overlapsOf(paul, his)
      }
      const hash = "x".repeat(11)
      const hunks = (count: number): FootprintFile["hunks"] => Array(count).fill([1e7, 1e7, hash])
      const large = { path: hash, renamedTo: hash, base: "f".repeat(64), result: hash, uncommitted: false }
      const others = Array(MAX_FOOTPRINT_FILES - 1).fill({ ...large, hunks: hunks(4) })
      expect(await seen({ files: [file, ...others] })).toEqual(["marie salaries.ts 5-5"])
      for (const change of [
        { files: [file, file, ...others] },
        { files: [file, { ...large, hunks: hunks(MAX_FOOTPRINT_HUNKS) }] },
        { files: [{ ...file, base: "--output=x" }] },
        { commits: ["HEAD"] },
        { checkout: "x".repeat(22) },
        { repos: ["x".repeat(22)] },
      ])
        expect(await seen(change)).toEqual([])
      const notABlob = git(his, "rev-parse", "HEAD")
      expect(await seen({ files: [{ ...file, base: notABlob }] })).toEqual(["marie salaries.ts shared"])
    })
  },
  ["embedded"],
)
