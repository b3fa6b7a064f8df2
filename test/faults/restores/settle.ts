import { isDeepStrictEqual } from "node:util"
import { currentDevices, groupBy, hasDevice, isRefused, type Person } from "@crosstalk/protocol"
import { unwrapMailKeys } from "../../../packages/client/src/identity/mail-keys.ts"
import { MessageKeys } from "../../../packages/client/src/identity/message-keys.ts"
import type { Cluster } from "../cluster.ts"
import type { Dice } from "../dice.ts"
import { read } from "./actions.ts"
import type { Ending, Record } from "./checker.ts"
import { type Device, expected, type Team } from "./team.ts"

/** One machine's connection can call for an entry from another's, such as a new key. */
const MAX_ROUNDS = 10

const ROWS = `select json_build_object(
  'bodies', (select coalesce(json_agg(array[id, body]), '[]') from messages),
  'items', (select coalesce(json_agg(array[id, state]), '[]') from items))`

type View = Ending["machines"][number] & { state: Person; forkedAt: string[] }

/** Every machine comes back, in a random order, and does nothing but connect and read, until nothing changes. */
export async function settle(
  cluster: Cluster,
  team: Team,
  record: Record,
  roll: Dice,
): Promise<Ending & { forks: number }> {
  const views = new Map<Device, View | undefined>()
  for (let round = 0, changed = true; changed; round++) {
    if (round === MAX_ROUNDS) throw new Error("The logs never came to rest.")
    changed = false
    for (const waiting = [...team.devices]; waiting.length > 0; ) {
      const [device] = waiting.splice(roll(waiting.length), 1)
      const view = await viewOf(device, record)
      changed ||= !views.has(device) || !isDeepStrictEqual(views.get(device), view)
      views.set(device, view)
    }
  }
  const machines = [...views.values()].filter((view) => view !== undefined)

  // What each removed device could open if a hostile relay gave it everything, the latest log included.
  const keyrings = []
  for (const device of team.devices.filter((each) => !views.get(each))) {
    const keys = await device.use(async (_, { contacts }) => contacts.device)
    const id = keys.signing.publicKey
    const owner = machines.find(({ state }) => state.devices.has(id) && !hasDevice(state, id))
    if (owner) keyrings.push({ id, ...(await unwrapMailKeys(owner.state, keys)) })
  }
  const { bodies, items } = (await cluster.finalQuery(ROWS)) as { [table: string]: [string, string][] }
  const stored = new Map<string, string[]>()
  for (const [id, body] of bodies) {
    const openers = await Promise.all(
      keyrings.map(async (ring) => ((await new MessageKeys().open(body, ring.all)) ? ring.id : [])),
    )
    stored.set(id, openers.flat())
  }
  return { machines, stored, items: new Map(items), forks: new Set(machines.flatMap(({ forkedAt }) => forkedAt)).size }
}

/** Undefined for a machine that has been removed. */
function viewOf(device: Device, record: Record): Promise<View | undefined> {
  const looking = device.use(async (account, parts): Promise<View> => {
    await read({ account, parts, record })
    const { contacts } = parts
    const [people, rooms] = [[contacts.me, ...contacts.peers()], contacts.joinedRooms()]
    const logs = Object.fromEntries([
      ...people.map(({ id, tips, state }) => [id, JSON.stringify([tips, currentDevices(state), state.mailKey])]),
      ...rooms.map(({ id, tips, state }) => [id, JSON.stringify([tips, [...state.members]])]),
    ])
    const children = [...people, ...rooms].flatMap(({ ancestry }) => [
      ...groupBy(ancestry.entries(), ({ parents }) => parents[0]),
    ])
    const { status, detail } = account.checkConnection().logs()
    return {
      ...{ name: device.home, person: account.id, device: contacts.device.signing.publicKey },
      logs,
      problems: status === "ok" ? [] : [`${device.handle}/${device.name}: ${detail}`],
      state: contacts.me.state,
      forkedAt: children.filter(([, { length }]) => length > 1).map(([parent]) => parent),
    }
  })
  return looking.catch((error) =>
    isRefused(expected(error), "device_removed", "person_removed") ? undefined : Promise.reject(error),
  )
}
