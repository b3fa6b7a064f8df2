import fc from "fast-check"
import { expect, test } from "vitest"
import {
  currentDevices,
  entryHash,
  extendLog,
  hasDevice,
  linkSigner,
  listedAt,
  memberAt,
  newLink,
  personRules,
  proveLinkUse,
  proveRecoveryOwner,
  Refused,
  randomId,
  replayLog,
  roomRules,
  signEntry,
} from "../src/index.ts"

const newKey = () => linkSigner(newLink(""))
const deviceOf = ({ publicKey }, name = "machine") => ({ id: publicKey, boxKey: publicKey, name })
const mailKey = () => ({ publicKey: newKey().publicKey, wraps: {} })
const add = (key, name?) => ({ op: "add_device", device: deviceOf(key, name), wrap: "wrapped" })
const remove = (key) => ({ op: "remove_device", device: key.publicKey, mailKey: mailKey() })
const namesIn = (log) => currentDevices(log.state).map(({ name }) => name)

async function append(rules, log, change, signer) {
  return extendLog(rules, log?.entries ?? [], [await signEntry(rules, log?.tips ?? [], change, signer)])
}

function merge(rules, log, other) {
  const added = other.entries.filter((entry) => !log.entries.includes(entry))
  return extendLog(rules, log.entries, added)
}

/** Merges in both orders, which must agree. */
async function merged(rules, one, other) {
  const [forward, backward] = [await merge(rules, one, other), await merge(rules, other, one)]
  expect([forward.tips, forward.state]).toEqual([backward.tips, backward.state])
  return forward
}

async function personWith(...names: string[]) {
  const keys = Object.fromEntries(names.map((name) => [name, newKey()]))
  const first = keys[names[0]]
  const create = { op: "create", handle: "marie", name: "Marie", device: deviceOf(first, names[0]), mailKey: mailKey() }
  let log = await append(personRules, undefined, create, first)
  for (const name of names.slice(1)) log = await append(personRules, log, add(keys[name], name), first)
  return { log, keys }
}

test("what a removed device granted on another branch is void, and so is all that came of it", async () => {
  const { log, keys } = await personWith("laptop", "stolen")
  const [second, third, link] = [newKey(), newKey(), newKey().publicKey]
  let thief = await append(personRules, log, add(second, "second"), keys.stolen)
  thief = await append(personRules, thief, add(third, "third"), second)
  thief = await append(personRules, thief, { op: "link", key: link, uses: 1, days: 1 }, third)
  thief = await append(personRules, thief, { op: "pair", peer: "0".repeat(64), via: link }, third)
  thief = await append(personRules, thief, { op: "rekey", mailKey: mailKey() }, third)
  const owner = await append(personRules, log, remove(keys.stolen), keys.laptop)

  const both = await merged(personRules, owner, thief)
  expect(namesIn(both)).toEqual(["laptop"])
  expect(both.state).toMatchObject({ mailKey: owner.state.mailKey, keyExposed: false, pairings: new Map() })
  expect(both.state.links.get(link).revoked).toBe(true)
  await expect(append(personRules, both, add(newKey()), third)).rejects.toThrow("bad_log_entry")

  const after = await append(personRules, both, { op: "rekey", mailKey: mailKey() }, keys.laptop)
  const heads = [thief.tips[0], owner.tips[0], after.tips[0]]
  expect(heads.map((head) => listedAt(after, head, third.publicKey))).toEqual([true, false, false])
})

test("removals on two branches both stand, and leave no key to seal to until one follows both", async () => {
  const { log, keys } = await personWith("laptop", "old", "stolen")
  const one = await append(personRules, log, remove(keys.old), keys.laptop)
  const other = await append(personRules, log, remove(keys.stolen), keys.laptop)
  const both = await merged(personRules, one, other)
  expect([namesIn(both), both.state.keyExposed]).toEqual([["laptop"], true])

  const blind = await append(personRules, one, { op: "rekey", mailKey: mailKey() }, keys.laptop)
  expect((await merged(personRules, both, blind)).state.keyExposed).toBe(true)
  const key = mailKey()
  expect((await append(personRules, both, { op: "rekey", mailKey: key }, keys.laptop)).state).toMatchObject({
    mailKey: key,
    keyExposed: false,
  })
})

test("an entry must be allowed on its own branch, whatever the others hold", async () => {
  const { log, keys } = await personWith("laptop")
  const desktop = newKey()
  const added = await append(personRules, log, add(desktop), keys.laptop)
  const early = await signEntry(personRules, log.tips, remove(keys.laptop), desktop)
  await expect(extendLog(personRules, added.entries, [early])).rejects.toThrow("bad_log_entry")
})

const ids = Object.fromEntries(["ana", "ben", "eve", "alias"].map((name, index) => [name, String(index).repeat(64)]))
const inRoom = (log, by: string, action) => append(roomRules, log, { by: ids[by], head: ids[by], action }, newKey())
const membersOf = (log) => [...log.state.members].map((id) => Object.keys(ids).find((name) => ids[name] === id))

async function roomWith(...names: string[]) {
  let log = await inRoom(undefined, "ana", { op: "create", name: "beta", team: false, nonce: randomId() })
  for (const name of names)
    log = await inRoom(await inRoom(log, "ana", { op: "invite", person: ids[name] }), name, { op: "accept" })
  return log
}

async function linkTo(log, uses: number) {
  const link = newLink("")
  const key = linkSigner(link).publicKey
  const use = async (at, name) =>
    inRoom(at, name, { op: "accept", link: { key, proof: await proveLinkUse(link, ids[name]) } })
  return { log: await inRoom(log, "ana", { op: "link", key, uses }), use }
}

test("a join on one branch and a leave on the other both hold", async () => {
  const log = await roomWith("eve")
  const joined = await inRoom(await inRoom(log, "ana", { op: "invite", person: ids.ben }), "ben", { op: "accept" })
  const both = await merged(roomRules, joined, await inRoom(log, "eve", { op: "leave" }))
  expect(membersOf(both)).toEqual(["ana", "ben"])
  const at = (tips) => ["ben", "eve"].map((name) => memberAt(both, tips, ids[name]))
  expect([at(log.tips), at(joined.tips), at(both.tips)]).toEqual([
    [false, true],
    [true, true],
    [true, false],
  ])
})

test("someone who was removed cannot come back, or let an alias in, by signing at an old head", async () => {
  const { log, use } = await linkTo(await roomWith("eve"), 5)
  const removed = await inRoom(log, "ana", { op: "remove", person: ids.eve })
  const invited = await inRoom(log, "eve", { op: "invite", person: ids.alias })
  for (const branch of [
    await inRoom(invited, "alias", { op: "accept" }),
    await use(log, "alias"),
    await use(await inRoom(log, "eve", { op: "leave" }), "eve"),
  ])
    expect(membersOf(await merged(roomRules, removed, branch))).toEqual(["ana"])
})

test("an admin who has gone cannot promote at an old head, and what the promoted one granted is void", async () => {
  const log = await inRoom(await roomWith("eve", "alias", "ben"), "ana", { op: "promote", person: ids.eve })
  await expect(inRoom(log, "ben", { op: "promote", person: ids.ben })).rejects.toThrow("bad_log_entry")
  const promoted = await inRoom(log, "eve", { op: "promote", person: ids.alias })
  const further = await inRoom(promoted, "alias", { op: "promote", person: ids.ben })
  const removed = await inRoom(log, "ana", { op: "remove", person: ids.eve })
  expect([...(await merged(roomRules, removed, further)).state.admins]).toEqual([ids.ana])
})

test("admins who put each other out on two branches make nobody an admin", async () => {
  const log = await inRoom(await roomWith("eve", "alias", "ben"), "ana", { op: "promote", person: ids.ben })
  const one = await inRoom(log, "ana", { op: "remove", person: ids.ben })
  const both = await merged(roomRules, one, await inRoom(log, "ben", { op: "remove", person: ids.ana }))
  expect([membersOf(both), both.state.admins.size]).toEqual([["eve", "alias"], 0])
  expect((await inRoom(both, "alias", { op: "leave" })).state.admins.size).toBe(0)
})

test("a recovery key serves one person, only adds machines, and adds none once another branch has ended it", async () => {
  const { log, keys } = await personWith("laptop")
  const [phrase, machine] = [newKey(), newKey()]
  const listing = async (owner) => ({ ...add(phrase, "phrase"), recovery: await proveRecoveryOwner(phrase, owner) })
  await expect(append(personRules, log, await listing(ids.eve), keys.laptop)).rejects.toThrow("bad_log_entry")
  const listed = await append(personRules, log, await listing(log.id), keys.laptop)
  await expect(append(personRules, listed, remove(keys.laptop), phrase)).rejects.toThrow("bad_log_entry")
  expect(listedAt(listed, listed.tips[0], phrase.publicKey)).toBe(false)

  const recovered = await append(personRules, listed, add(machine), phrase)
  const ended = await append(personRules, listed, remove(phrase), keys.laptop)
  expect(namesIn(recovered)).toEqual(["laptop", "phrase", "machine"])
  expect(namesIn(await merged(personRules, recovered, ended))).toEqual(["laptop"])
})

test("a link that was made after a restore outlasts a removal that comes back", async () => {
  const log = await roomWith("eve")
  const fresh = await linkTo(log, 1)
  let removed = log
  // Long enough that the removal is applied last.
  for (let count = 0; count < 3; count++) removed = (await linkTo(removed, 1)).log
  removed = await inRoom(removed, "ana", { op: "remove", person: ids.eve })
  const both = await merged(roomRules, removed, fresh.log)
  expect(membersOf(await fresh.use(both, "ben"))).toEqual(["ana", "ben"])
})

test("a used link does not admit a second person on another branch", async () => {
  const { log, use } = await linkTo(await roomWith(), 1)
  const used = await use(log, "ben")
  expect(membersOf(await merged(roomRules, used, await use(log, "alias")))).not.toContain("alias")
  expect(membersOf(await merged(roomRules, used, await use(log, "ben")))).toEqual(["ana", "ben"])
})

const steps = fc.array(fc.record({ branch: fc.nat(2), actor: fc.nat(), other: fc.nat(), action: fc.nat() }), {
  minLength: 15,
  maxLength: 30,
})

/** Three holders each extend their own copy, and now and then take in another's. */
async function wander(rules, first, taken, write, onChange) {
  const copies = [first, first, first]
  for (const step of taken) {
    const before = copies[step.branch]
    const next = step.action % 5 === 0 ? merge(rules, before, copies[step.other % 3]) : write(before, step)
    const after = await next.catch((error) =>
      error instanceof Refused && step.action % 5 > 0 ? before : Promise.reject(error),
    )
    onChange(before, after)
    copies[step.branch] = after
  }
  const all = await merged(rules, await merged(rules, copies[0], copies[1]), copies[2])
  expect((await extendLog(rules, [], all.entries)).state).toEqual(all.state)
  expect(
    replayLog(rules, (await merge(rules, await merge(rules, copies[2], copies[0]), copies[1])).entries).state,
  ).toEqual(all.state)
  for (const copy of copies) onChange(copy, all)
  return all
}

test("however a person's log forks, its holders agree, a removal stands, and no removed device holds the key", async () => {
  const property = fc.asyncProperty(steps, async (taken) => {
    const { log, keys } = await personWith("one", "two", "three")
    const devices = Object.values(keys)
    const holders = new Map([[log.state.mailKey.publicKey, devices.map(({ publicKey }) => publicKey)]])
    const write = async (copy, { actor, other, action }) => {
      const [signer, target, fresh] = [devices[actor % devices.length], devices[other % devices.length], newKey()]
      const change = [add(fresh), add(fresh), remove(target), { op: "rekey", mailKey: mailKey() }][(action % 5) - 1]
      const next = await append(personRules, copy, change, signer)
      if (change.mailKey)
        holders.set(
          change.mailKey.publicKey,
          currentDevices(next.state).map(({ id }) => id),
        )
      else holders.get(copy.state.mailKey.publicKey).push(devices[devices.push(fresh) - 1].publicKey)
      return next
    }
    const all = await wander(personRules, log, taken, write, (before, after) => {
      for (const id of before.state.devices.keys())
        if (!hasDevice(before.state, id)) expect(hasDevice(after.state, id)).toBe(false)
    })
    const exposed = holders.get(all.state.mailKey.publicKey).some((id) => !hasDevice(all.state, id))
    expect(all.state.keyExposed || !exposed).toBe(true)
  })
  await fc.assert(property, { seed: 7117, numRuns: 40, endOnFailure: true })
})

test("however a room's log forks, its holders agree, and whoever went is back only by an accept that knew of it", async () => {
  const names = Object.keys(ids)
  const property = fc.asyncProperty(steps, async (taken) => {
    const departures = []
    const write = async (copy, { actor, other, action }) => {
      const [by, them] = [names[actor % 4], names[other % 4]]
      const admin = membersOf(copy)[0] ?? by
      const [signer, change, leaver] = [
        [admin, { op: "invite", person: ids[them] }],
        [names.find((name) => copy.state.invited.has(ids[name])) ?? by, { op: "accept" }],
        [admin, { op: "remove", person: ids[them] }, them],
        [by, { op: "leave" }, by],
      ][(action % 5) - 1]
      const next = await inRoom(copy, signer, change)
      if (leaver) departures.push({ person: ids[leaver], entry: entryHash(next.entries.at(-1)) })
      return next
    }
    const all = await wander(roomRules, await roomWith("ben", "eve"), taken, write, () => {})
    for (const { person, entry } of departures.filter(({ person }) => all.state.members.has(person)))
      expect(all.state.stays.get(person).some((stay) => stay.joined && all.ancestry.follows(stay.entry, entry))).toBe(
        true,
      )
    for (const member of all.state.members) expect(memberAt(all, all.tips, member)).toBe(true)
  })
  await fc.assert(property, { seed: 7117, numRuns: 40, endOnFailure: true })
})
