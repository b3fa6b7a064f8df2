import { chunks, MINUTE_MS, SECOND_MS } from "@crosstalk/protocol"
import { and, eq } from "drizzle-orm"
import { anyOf, type Database } from "../database/database.ts"
import { checkpointIfDue, vacuumTables } from "../database/maintenance.ts"
import { devices } from "../database/schema.ts"
import type { ReportFailure } from "../failure.ts"
import { type Dispatcher, PEOPLE_PER_SWEEP } from "../mail/dispatcher.ts"
import type { SliceStore } from "../mail/slices.ts"
import { pacer } from "../pacer.ts"
import { forgetOldFootprints } from "../presence/footprints.ts"

import type { Leases } from "../presence/leases.ts"
import { forgetOldSessions } from "../presence/sessions.ts"
import type { Connections } from "../socket/connections.ts"
import { expireMail } from "./retention.ts"
import type { Rollbacks } from "./rollbacks.ts"

export const UPKEEP_MS = 10 * MINUTE_MS
const VACUUM_CHECK_MS = 5 * SECOND_MS
const CHECKPOINT_CHECK_MS = SECOND_MS

interface Routines {
  database: Database
  connections: Connections
  dispatcher: Dispatcher
  rollbacks: Rollbacks
  slices: SliceStore
  heartbeatMs: number
  upkeepMs: number
  leases: Leases
  retentionMs: number
  now(): Date
  reportFailure: ReportFailure
}

/** Starts the heartbeat and the upkeep. Returns the function that stops them. */
export function startRoutines(routines: Routines): () => Promise<unknown> {
  const { database, connections, dispatcher, slices, leases, now, reportFailure } = routines
  const { orm } = database

  // Pings have their own timer, because the database work below can hang.
  const pinging = setInterval(() => connections.beat(), routines.heartbeatMs)
  const stopHeartbeat = every(routines.heartbeatMs, reportFailure, async () => {
    await routines.rollbacks.check()
    const members = connections.members()
    if (members.length === 0) return
    const attending = members.filter(({ member }) => member.session.id).map(({ connection }) => connection)
    await leases.renew(attending)
    // In case another replica's eviction hint was lost.
    const connected = [...new Set(members.map(({ member }) => member.device))]
    const removed = await orm
      .select()
      .from(devices)
      .where(and(anyOf(devices.id, connected), eq(devices.removed, true)))
    for (const { person, id } of removed) connections.evict(person, id)
  })
  let stopped = false
  const paced = pacer()
  const stopSweeps = every(routines.heartbeatMs, reportFailure, async () => {
    for (const people of chunks(dispatcher.attendingPeople(), PEOPLE_PER_SWEEP))
      if (!stopped) await paced(() => dispatcher.resweep(people))
  })
  let expiredUpTo = new Date(0)
  const stopUpkeep = every(routines.upkeepMs, reportFailure, async () => {
    await forgetOldSessions(orm, now())
    await forgetOldFootprints(orm, now())
    const cutoff = new Date(now().getTime() - routines.retentionMs)
    await expireMail(orm, cutoff, expiredUpTo)
    expiredUpTo = cutoff
    await slices.dropAbandoned(now())
    await database.reclaim?.()
  })
  const pacedChore = pacer()
  const stopVacuums = every(Math.min(VACUUM_CHECK_MS, routines.upkeepMs), reportFailure, async () => {
    if (database.exclusive) await vacuumTables(orm, pacedChore)
  })
  const stopCheckpoints = every(Math.min(CHECKPOINT_CHECK_MS, routines.upkeepMs), reportFailure, async () => {
    if (database.exclusive) await checkpointIfDue(database, now(), pacedChore)
  })
  return () => {
    stopped = true
    clearInterval(pinging)
    return Promise.all([stopHeartbeat(), stopSweeps(), stopUpkeep(), stopVacuums(), stopCheckpoints()])
  }
}

/**
 * Runs `work` at an interval, never twice at once. Returns a function that stops the timer and waits for the last run.
 */
function every(intervalMs: number, reportFailure: ReportFailure, work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined
  const timer = setInterval(() => {
    running ??= work()
      .catch(reportFailure)
      .finally(() => {
        running = undefined
      })
  }, intervalMs)
  return async () => {
    clearInterval(timer)
    await running
  }
}
