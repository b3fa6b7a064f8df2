import {
  type Attention,
  chooseSession,
  chunks,
  DEFAULT_ATTENTION,
  type DeliveryId,
  groupBy,
  isHeld,
  type Landing,
  type PersonId,
  type RandomId,
  type RoutableDelivery,
  type SealedDelivery,
} from "@crosstalk/protocol"
import { isPassedOn, landingAt, type Predictable } from "../attention/predict-landing.ts"
import { rulesOf } from "../attention/rules.ts"
import { Batcher } from "../batcher.ts"
import type { Orm } from "../database/database.ts"
import { type RosterSession, rosterOf } from "../presence/sessions.ts"
import type { Replicas } from "../replicas.ts"
import { claim, pendingFor, type UnreadDelivery } from "./deliveries.ts"
import type { Offers } from "./offers.ts"
import { Watches } from "./watches.ts"

/**
 * A sweep weighs each delivery against each session, so it routes only the newest mail from each sender: less of it,
 * the more sessions there are. Older mail can be read all the same, and is routed once the newer has been read.
 */
const ROUTED_PER_SENDER = 1000
const COMPARISONS_PER_SENDER = 10_000
/** Bounds the rows that are in memory at once, and how long the embedded database answers nobody else. */
export const PEOPLE_PER_SWEEP = 16

export interface Arrival {
  pending: UnreadDelivery
  mail: SealedDelivery
}

type Job = { sweep: PersonId[] } | { arrived: Arrival[] } | { settled: DeliveryId[]; person: PersonId; marker: Offers }

/**
 * Assigns each unread delivery to one session, and offers it unless the person's rules hold it. The session decides
 * when its model is told. A sweep computes the assignments from the database alone, so the next sweep repairs anything
 * missed. New arrivals skip that query. Jobs run one batch at a time, so that an old snapshot never overwrites a newer
 * change.
 */
export class Dispatcher {
  readonly #orm: Orm
  readonly #replicas: Replicas
  readonly #now: () => Date
  readonly #attending = new Map<PersonId, Map<RandomId, Offers>>()
  /** As of the last sweep, for people with a session on this relay. */
  readonly #rosters = new Map<PersonId, { sessions: RosterSession[]; rules: Attention }>()
  /** Asks whose sender is blocked in a call. That call receives the answer, so the answer is not offered. */
  readonly watches = new Watches()
  readonly #batcher = new Batcher<Job, void>((jobs) => this.#run(jobs))

  readonly #rosterLookups = new Batcher<PersonId, RosterSession[]>(async (people) => {
    const rosters = groupBy(await rosterOf(this.#orm, people, this.#now()), ({ person }) => person)
    return people.map((person) => rosters.get(person) ?? [])
  })

  constructor(orm: Orm, replicas: Replicas, now: () => Date) {
    this.#replicas = replicas
    this.#orm = orm
    this.#now = now
  }

  attend(person: PersonId, session: RandomId, offers: Offers): void {
    this.#attending.set(person, (this.#attending.get(person) ?? new Map()).set(session, offers))
  }

  /** Does nothing if the session has come back on another connection meanwhile. */
  leave(person: PersonId, session: RandomId, offers: Offers): void {
    const attending = this.#attending.get(person)
    if (attending?.get(session) !== offers) return
    attending.delete(session)
    if (attending.size > 0) return
    this.#attending.delete(person)
    this.#rosters.delete(person)
  }

  choose(delivery: RoutableDelivery & Predictable): RosterSession | undefined {
    return this.#chooseAmong(this.#rosters.get(delivery.recipient)?.sessions ?? [], delivery)
  }

  /** As `choose`, for a person whose sessions may all be on other replicas. */
  async chooseAnywhere(delivery: UnreadDelivery): Promise<RosterSession | undefined> {
    if (this.#rosters.has(delivery.recipient) || !this.#replicas.possible) return this.choose(delivery)
    return this.#chooseAmong(await this.#rosterLookups.submit(delivery.recipient), delivery)
  }

  /** A hold is the same in every session, so the person's rules play no part in the choice. */
  #chooseAmong(sessions: RosterSession[], delivery: RoutableDelivery & Predictable): RosterSession | undefined {
    const now = this.#now()
    // An ask that a stand-in has passed on stays with its session, or every session's stand-in would try it in turn.
    const noticed = delivery.noticed || (delivery.kind === "ask" && sessions.some((each) => isPassedOn(delivery, each)))
    const landingIn = (session: RosterSession): Landing => landingAt(delivery, session, DEFAULT_ATTENTION, now)
    return chooseSession({ ...delivery, noticed }, sessions, now, landingIn)
  }

  /** Reassigns a person's mail on every replica. Call it after a change to their sessions or rules. */
  async sweep(person: PersonId): Promise<void> {
    await this.resweep([person])
    this.#replicas.hint("mail", [person])
  }

  /** The people who have a session on this replica. */
  attendingPeople(): PersonId[] {
    return [...this.#attending.keys()]
  }

  /** Sweeps on this replica only. */
  resweep(people = this.attendingPeople()): Promise<void> {
    return this.#batcher.submit({ sweep: people })
  }

  arrived(arrivals: Arrival[]): Promise<void> {
    this.#replicas.hint(
      "mail",
      arrivals.map(({ pending }) => pending.recipient).filter((person) => !this.#allSessionsAreLocal(person)),
    )
    // Arrivals come a commit at a time, so there are none to wait for.
    return this.#batcher.submit({ arrived: arrivals }, true)
  }

  settled(person: PersonId, ids: DeliveryId[], marker: Offers): Promise<void> {
    if (!this.#allSessionsAreLocal(person)) this.#replicas.hint("mail", [person])
    return this.#batcher.submit({ settled: ids, person, marker })
  }

  drained(): Promise<void> {
    return this.#batcher.drained()
  }

  async #run(jobs: Job[]): Promise<undefined[]> {
    const swept = new Set(jobs.flatMap((job) => ("sweep" in job ? job.sweep : [])))
    const arrivals = jobs
      .flatMap((job) => ("arrived" in job ? job.arrived : []))
      .filter(({ pending }) => this.#attending.has(pending.recipient) && !swept.has(pending.recipient))
    const preloaded = new Map(arrivals.map(({ mail }) => [mail.delivery, mail]))
    await this.#offer(await this.#assign(arrivals.map(({ pending }) => pending)), preloaded)
    const attending = [...swept].filter((person) => this.#attending.has(person))
    for (const people of chunks(attending, PEOPLE_PER_SWEEP)) await this.#sweep(people)
    for (const job of jobs) {
      if (!("settled" in job)) continue
      job.marker.forget(job.settled)
      for (const offers of this.#attending.get(job.person)?.values() ?? []) offers.retract(job.settled)
    }
    return []
  }

  async #sweep(people: PersonId[]): Promise<void> {
    const [sessions, rules] = await Promise.all([rosterOf(this.#orm, people, this.#now()), rulesOf(this.#orm, people)])
    const rosters = groupBy(sessions, ({ person }) => person)
    for (const person of people)
      if (this.#attending.has(person))
        this.#rosters.set(person, { sessions: rosters.get(person) ?? [], rules: rules(person) })

    const routed = (person: PersonId): number =>
      Math.min(ROUTED_PER_SENDER, Math.ceil(COMPARISONS_PER_SENDER / (rosters.get(person)?.length ?? 1)))
    const pending = await pendingFor(this.#orm, Object.fromEntries(people.map((person) => [person, routed(person)])))
    const held = await this.#assign(pending)
    for (const session of sessions)
      this.#offersOf(session)?.retractAllBut(new Set(held.get(session)?.map(({ id }) => id)))
    await this.#offer(held)
  }

  /** Routes each delivery, and records any change of holder. One that another replica moved first is left to it. */
  async #assign(pending: UnreadDelivery[]): Promise<Map<RosterSession | undefined, UnreadDelivery[]>> {
    const chosen = new Map(pending.map((delivery) => [delivery, this.choose(delivery)]))
    const claims = [...chosen].map(([{ id, holder }, session]) => ({ id, from: holder, to: session?.id ?? null }))
    const moved = await claim(
      this.#orm,
      claims.filter(({ from, to }) => from !== to),
    )
    const elsewhere = pending.filter(
      (delivery) => moved.has(delivery.id) && !this.#allSessionsAreLocal(delivery.recipient),
    )
    this.#replicas.hint(
      "mail",
      elsewhere.map(({ recipient }) => recipient),
    )
    const assigned = pending.filter(
      (delivery) => moved.has(delivery.id) || delivery.holder === chosen.get(delivery)?.id,
    )
    return groupBy(assigned, (delivery) => chosen.get(delivery))
  }

  async #offer(
    held: Map<RosterSession | undefined, UnreadDelivery[]>,
    preloaded?: Map<DeliveryId, SealedDelivery>,
  ): Promise<void> {
    await Promise.all(
      [...held].map(([session, pending]) => {
        const rules = session && this.#rosters.get(session.person)?.rules
        if (!rules) return undefined
        const now = this.#now()
        const due = pending.filter((delivery) => !isHeld(delivery, rules, now) && !this.watches.awaits(delivery))
        return this.#offersOf(session)?.add(due, preloaded)
      }),
    )
  }

  #allSessionsAreLocal(person: PersonId): boolean {
    return this.#rosters.get(person)?.sessions.every((session) => this.#offersOf(session)) ?? false
  }

  #offersOf({ person, id }: RosterSession): Offers | undefined {
    return this.#attending.get(person)?.get(id)
  }
}
