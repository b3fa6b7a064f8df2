import { setTimeout as pause } from "node:timers/promises"
import { Machine, stopAll } from "../support/machine.ts"
import { until } from "../support/until.ts"
import { check, type History, type Violations } from "./checker.ts"
import { Cluster, type DatabaseKind } from "./cluster.ts"
import { nth } from "./dice.ts"
import { type Fault, strike, type Targets } from "./faults.ts"
import { Participant } from "./participant.ts"

const FAULTS_AT_ONCE = 3
const READ_EVERY_MS = 400
/** Queueing is quick, and without this an outage would use up the run's messages. */
const AFTER_QUEUED_MS = 100
/** The longest that any one step may make no progress. */
const PATIENCE_MS = 180_000

export interface Plan {
  database: DatabaseKind
  clients: number
  messages: number
  /** Spread evenly over the messages. */
  faults: Fault[]
  firstRelayCommand?: string[]
  onFault?(fault: Fault, index: number, accepted: number): void
}

export interface Outcome {
  sends: { stored: number; queued: number; unanswered: number }
  shownAgain: number
  violations: Violations
}

export async function runFaults(plan: Plan): Promise<Outcome> {
  const cluster = new Cluster()
  const history: History = { accepted: [], read: [], stored: [] }
  try {
    const people = await joinInChain(await cluster.start(plan.database, plan.firstRelayCommand), plan.clients, history)
    const sends = await sendUnderFaults({ cluster, people }, plan, history)
    await settle(people)
    history.stored = (await cluster.finalQuery("select coalesce(json_agg(message), '[]') from deliveries")) as string[]
    const shownAgain = history.read.length - new Set(history.read.map(({ id }) => id)).size
    return { sends, shownAgain, violations: check(history) }
  } finally {
    await cluster.close()
    await stopAll()
  }
}

/** Each person invites the next, so all but the two at the ends hear from two senders. */
async function joinInChain(adminLink: string, count: number, history: History): Promise<Participant[]> {
  const machines: Machine[] = []
  for (let index = 0; index < count; index++)
    machines.push(await new Machine().join((await machines.at(-1)?.invite()) ?? adminLink, `person${index}`))
  const people = machines.map((machine, index) => new Participant(`person${index}`, machine, history))
  await Promise.all(people.map((person) => person.call("peers")))
  return people
}

async function sendUnderFaults(targets: Targets, plan: Plan, { accepted }: History): Promise<Outcome["sends"]> {
  const { people } = targets
  const sends = { stored: 0, queued: 0, unanswered: 0 }
  const dueAt = (fault: number): number => Math.min(1, (fault + 1) / (plan.faults.length + 1)) * plan.messages
  let struck = 0
  let active = 0
  let started = 0
  let failure: { error: unknown } | undefined
  const fail = (error: unknown): void => {
    failure ??= { error }
  }
  const waitFor = async (what: string, condition: () => boolean): Promise<void> => {
    if (!(await until(() => Boolean(failure) || condition(), PATIENCE_MS))) throw new Error(`Gave up on ${what}.`)
    if (failure) throw failure.error
  }

  const injure = async (): Promise<void> => {
    for (const fault of plan.faults) {
      await waitFor("the next fault", () => accepted.length >= dueAt(struck) && active < FAULTS_AT_ONCE)
      plan.onFault?.(fault, struck, accepted.length)
      struck++
      active++
      strike(targets, fault)
        .catch(fail)
        .finally(() => active--)
    }
    await waitFor("the last fault's end", () => active === 0)
  }
  const write = async (person: Participant, index: number): Promise<void> => {
    const neighbours = people.filter((_, other) => Math.abs(other - index) === 1)
    for (let turn = 0; ; turn++) {
      // Senders keep within reach of the faults, so that the last of those still meets traffic.
      await waitFor("a turn to send", () => started >= plan.messages || started < dueAt(struck + 1))
      if (started >= plan.messages) return
      started++
      const status = await person.send(nth(neighbours, turn).handle)
      sends[status]++
      if (status === "unanswered") started--
      if (status === "queued") await pause(AFTER_QUEUED_MS)
    }
  }
  let writing = true
  const read = async (person: Participant): Promise<void> => {
    for (; writing; await pause(READ_EVERY_MS)) await person.read()
  }

  const readers = people.map((person) => read(person).catch(fail))
  await Promise.all([injure(), ...people.map(write)].map((work) => work.catch(fail)))
  writing = false
  await Promise.all(readers)
  if (failure) throw failure.error
  return sends
}

/** Nothing prods the clients here: each must reconnect and empty its outbox by itself. */
async function settle(people: Participant[]): Promise<void> {
  if (!(await until(() => people.every((person) => !person.hasQueuedMail), PATIENCE_MS)))
    throw new Error("An outbox never emptied.")
  const drained = await Promise.all(people.map((person) => until(() => person.read(), PATIENCE_MS)))
  if (drained.includes(false)) throw new Error("An inbox never emptied.")
}
