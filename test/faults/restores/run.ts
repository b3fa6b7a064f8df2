/** A team's life, in random steps, on a relay that is restored or rolled back at random points. */

import { join } from "node:path"
import { isRefused, parseLink } from "@crosstalk/protocol"
import { stopAll } from "../../support/machine.ts"
import { scratchFolder } from "../../support/scratch.ts"
import { Cluster, type DatabaseKind } from "../cluster.ts"
import { dice, nth } from "../dice.ts"
import { ACTIONS, ROOM } from "./actions.ts"
import { check, type Record, type Violations } from "./checker.ts"
import { settle } from "./settle.ts"
import { expected, Team, yes } from "./team.ts"

const FOUNDERS = 4
const LOSSES = ["restore", "rollback", "rollback under running relays"] as const

export interface Plan {
  seed: string
  database: DatabaseKind
  steps: number
  losses: number
  onStep?(line: string): void
}

export interface Outcome {
  /** How often each action and each kind of loss took place. */
  done: { [name: string]: number }
  messages: number
  forks: number
  violations: Violations
}

export async function runRestores({ seed, database, steps, losses, onStep }: Plan): Promise<Outcome> {
  const [cluster, team, roll] = [new Cluster(), new Team(), dice(seed)]
  const record: Record = { losses: 0, sent: [], read: [], outcomes: [], removals: [] }
  const done: Outcome["done"] = {}
  const count = (name: string): void => {
    done[name] = (done[name] ?? 0) + 1
  }
  try {
    await found(team, await cluster.start(database))
    const deck = ACTIONS.flatMap((action) => Array(action[1]).fill(action) as typeof ACTIONS)
    const copies: { kind: string; putBack(): Promise<void> }[] = []
    const period = Math.floor(steps / (losses + 1))
    const firstKind = roll(LOSSES.length)
    let [copyAt, loseAt] = [roll(period >> 1), period - roll(period >> 2)]
    for (let step = 0; step < steps; step++) {
      if (step === copyAt) {
        copies.push(await copy(cluster, team, nth(LOSSES, firstKind + copies.length)))
        // These miss all that will be lost, and are the first to come back.
        for (const device of team.devices) if (roll(2) === 0) device.awayUntil = loseAt
      }
      if (step === loseAt && record.losses < losses) {
        // Now and then it goes back to a copy from before the last loss.
        const { kind, putBack } = nth(copies, copies.length - (copies.length > 1 && roll(4) === 0 ? 2 : 1))
        onStep?.(`${step}: ${kind}`)
        await putBack()
        count(kind)
        record.losses++
        for (const device of team.devices) if (device.awayUntil < step) device.awayUntil = step + roll(period)
        ;[copyAt, loseAt] = [step + 1 + roll(period >> 1), (record.losses + 1) * period - roll(period >> 2)]
      }
      const present = team.devices.filter(({ awayUntil }) => awayUntil <= step)
      const device = nth(present.length > 0 ? present : team.devices, roll(1_000_000))
      const [name, , act] = nth(deck, roll(deck.length))
      const acting = device.use(async (account, parts) => {
        await account.refresh()
        if (await act({ team, device, account, parts, roll, record })) count(name)
        // It signs its half of a pairing now, and not only if a hint comes before it closes.
        await parts.contacts.sync()
      })
      const refusal = await acting.catch(expected)
      if (isRefused(refusal, "device_removed", "person_removed")) device.awayUntil = step + period
      onStep?.(`${step}: ${device.handle}/${device.name}: ${name}${refusal ? ` (${refusal.message})` : ""}`)
    }
    const { forks, ...ending } = await settle(cluster, team, record, roll)
    return { done, messages: record.sent.length, forks, violations: check(record, ending) }
  } finally {
    await cluster.close()
    await stopAll()
  }
}

/** Everyone is paired, has two machines, and is in one room. */
async function found(team: Team, adminLink: string): Promise<void> {
  const admin = await team.admit(adminLink)
  await admin.use((account) => account.rooms.create(ROOM, false))
  const founders = [admin]
  while (founders.length < FOUNDERS) {
    const newcomer = await team.admit((await admin.use((account) => account.peers.invite({ room: ROOM }))).link)
    for (const earlier of founders.slice(1)) {
      const { link } = await earlier.use((account) => account.peers.invite())
      await newcomer.use((account) => account.peers.useLink(parseLink(link), yes))
    }
    founders.push(newcomer)
  }
  for (const founder of founders) await team.link(founder)
}

async function copy(cluster: Cluster, team: Team, kind: (typeof LOSSES)[number]) {
  if (kind !== "restore") {
    const putBack = await cluster.snapshot()
    return { kind, putBack: () => putBack(kind !== "rollback") }
  }
  const backup = join(scratchFolder("backups"), "relay.backup")
  await nth(team.devices, 0).use((account) => account.admin.backUp(backup, () => {}))
  return { kind, putBack: () => cluster.restore(backup) }
}
