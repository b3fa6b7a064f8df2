import fc from "fast-check"
import { expect, test } from "vitest"
import {
  arePaired,
  entryHash,
  extendLog,
  linkSigner,
  listedAt,
  newLink,
  owedTo,
  personRules,
  proveLinkUse,
  Refused,
  sign,
  signEntry,
} from "../src/index.ts"

const newKey = () => linkSigner(newLink(""))
const deviceOf = ({ publicKey }) => ({ id: publicKey, boxKey: publicKey, name: "laptop" })
const mailKey = () => ({ publicKey: newKey().publicKey, wraps: {} })

async function newPerson(handle: string) {
  const key = newKey()
  const first = await signEntry(
    personRules,
    [],
    { op: "create", handle, name: handle, device: deviceOf(key), mailKey: mailKey() },
    key,
  )
  const person = {
    key,
    log: await extendLog(personRules, [], [first]),
    async add(change, signer = key, prev = person.log.tips) {
      person.log = await extendLog(personRules, person.log.entries, [
        await signEntry(personRules, prev, change, signer),
      ])
    },
    async link(uses = 1) {
      const link = newLink("", person.log.id)
      await person.add({ op: "link", key: linkSigner(link).publicKey, uses, days: 7 })
      return link
    },
    use: async (link) =>
      person.add({
        op: "pair",
        peer: link.inviter,
        via: linkSigner(link).publicKey,
        proof: await proveLinkUse(link, person.log.id),
      }),
  }
  return person
}

test("an entry needs a known parent, a listed device, its own purpose and a true signature", async () => {
  const paul = await newPerson("paul")
  await paul.link()
  const change = { op: "link", key: newKey().publicKey, uses: 1, days: 1 }
  const good = await signEntry(personRules, paul.log.tips, change, paul.key)
  const spoilt = [
    await signEntry(personRules, ["0".repeat(64)], change, paul.key),
    await signEntry(personRules, [], change, paul.key),
    await signEntry(personRules, paul.log.tips, change, newKey()),
    await signEntry(personRules, paul.log.tips, change, { ...newKey(), publicKey: paul.key.publicKey }),
    await sign("message", { v: 1, prev: paul.log.tips[0], at: 0, change }, paul.key),
    paul.log.entries[0],
  ]
  for (const entry of spoilt) await expect(extendLog(personRules, paul.log.entries, [entry])).rejects.toThrow()
  expect((await extendLog(personRules, paul.log.entries, [good])).tips).toEqual([entryHash(good)])
})

test("a device counts from the entry that adds it to the one that removes it, and its links die with it", async () => {
  const paul = await newPerson("paul")
  const second = newKey()
  await paul.add({ op: "add_device", device: deviceOf(second), wrap: "wrapped" })
  const link = newKey().publicKey
  await paul.add({ op: "link", key: link, uses: 1, days: 1 }, second)
  await paul.add({ op: "remove_device", device: second.publicKey, mailKey: mailKey() })

  expect(paul.log.entries.map((entry) => listedAt(paul.log, entryHash(entry), second.publicKey))).toEqual([
    false,
    true,
    true,
    false,
  ])
  expect(listedAt(paul.log, "0".repeat(64), paul.key.publicKey)).toBe(false)
  expect(paul.log.state.links.get(link).revoked).toBe(true)
  await expect(paul.add({ op: "revoke_link", key: link }, second)).rejects.toThrow()
})

test("a link stands for the inviter's half, for its holder alone, and for no more than its uses", async () => {
  const [paul, marie, eve] = await Promise.all(["paul", "marie", "eve"].map(newPerson))
  const link = await paul.link()
  const claim = { op: "pair", peer: paul.log.id, via: linkSigner(link).publicKey }
  await marie.use(link)
  await eve.add(claim)
  await expect(eve.add({ ...claim, proof: await proveLinkUse(link, marie.log.id) })).rejects.toThrow()
  expect([arePaired(paul.log, marie.log), arePaired(paul.log, eve.log)]).toEqual([true, false])

  await paul.add(owedTo(marie.log, paul.log))
  await eve.use(link)
  expect([arePaired(paul.log, marie.log), arePaired(paul.log, eve.log)]).toEqual([true, false])
  expect(owedTo(marie.log, paul.log)).toBeUndefined()
})

test("either side ends a pairing, and the same link cannot bring it back", async () => {
  const [paul, marie] = await Promise.all(["paul", "marie"].map(newPerson))
  const link = await paul.link(5)
  await marie.use(link)
  await paul.add({ op: "unpair", peer: marie.log.id, via: [linkSigner(link).publicKey] })
  await marie.use(link)
  expect(arePaired(marie.log, paul.log)).toBe(false)
  expect(owedTo(paul.log, marie.log)).toMatchObject({ op: "unpair" })

  await marie.use(await paul.link())
  expect(arePaired(marie.log, paul.log)).toBe(true)
})

test("a log with any one character changed is refused, or is the same log", async () => {
  const [paul, marie] = await Promise.all(["paul", "marie"].map(newPerson))
  await marie.use(await paul.link())
  await marie.link()
  const { entries, tips } = marie.log
  const property = fc.asyncProperty(
    fc.nat(entries.length - 1),
    fc.nat(),
    fc.string({ maxLength: 1 }),
    async (index, at, character) => {
      const entry = entries[index]
      const changed = entry.slice(0, at % entry.length) + character + entry.slice((at % entry.length) + 1)
      const result = await extendLog(personRules, [], entries.with(index, changed)).catch((error) => error)
      if (!(result instanceof Refused)) expect(result.tips).toEqual(tips)
    },
  )
  await fc.assert(property, { seed: 7117, numRuns: 500 })
})

test("any signed change is applied or refused, and never crashes the parser", async () => {
  const paul = await newPerson("paul")
  const field = fc.oneof(
    fc.constantFrom(paul.log.id, paul.key.publicKey, deviceOf(newKey()), mailKey(), [paul.key.publicKey], "x", 1),
    fc.jsonValue({ maxDepth: 2 }),
  )
  const names = ["peer", "via", "proof", "key", "uses", "days", "device", "wrap", "mailKey"]
  const op = fc.constantFrom(
    "create",
    "add_device",
    "remove_device",
    "pair",
    "unpair",
    "link",
    "revoke_link",
    "__proto__",
  )
  const property = fc.asyncProperty(
    fc.record({ op, ...Object.fromEntries(names.map((name) => [name, field])) }),
    async (change) => {
      const entry = await signEntry(personRules, paul.log.tips, change, paul.key)
      const result = await extendLog(personRules, paul.log.entries, [entry]).catch((error) => error)
      expect(result instanceof Refused || result.stopped !== undefined || result.entries.length === 2).toBe(true)
    },
  )
  await fc.assert(property, { seed: 7117, numRuns: 1000 })
})
