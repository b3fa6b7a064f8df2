import { DEAD_AFTER_HEARTBEATS, HEARTBEAT_MS, HOUR_MS, PROTOCOL_VERSION, randomId } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import type { QuotaLimits } from "./attention/unread-quota.ts"
import type { Database, Orm } from "./database/database.ts"
import { relay } from "./database/schema.ts"
import { describeFailure, type ReportFailure } from "./failure.ts"
import { addRoutes, createServer, type LogSink, listen } from "./http.ts"
import { contactReader } from "./identity/contacts.ts"
import { firstAdminLink } from "./identity/links.ts"
import { Dispatcher } from "./mail/dispatcher.ts"
import { PostOffice } from "./mail/post-office.ts"
import { SliceStore } from "./mail/slices.ts"
import { endEveryLease, forgetOldSessions, renewLeases } from "./presence/sessions.ts"
import { allowedOrigins, type RelaySettings } from "./settings.ts"
import { Connection } from "./socket/connection.ts"
import { answerRequests } from "./socket/requests.ts"
import { Switchboard } from "./socket/switchboard.ts"

export interface RelayOptions {
  log: LogSink
  heartbeatMs?: number
  now?: () => Date
  unreadQuota?: QuotaLimits
}

export interface Relay {
  publicUrl: string
  port: number
  /** Present while nobody has joined. */
  adminLink: string | undefined
  /** Leaves the database open. */
  close(): Promise<void>
}

export async function startRelay(database: Database, settings: RelaySettings, options: RelayOptions): Promise<Relay> {
  const { heartbeatMs = HEARTBEAT_MS, now = (): Date => new Date() } = options
  const { orm } = database
  const leaseMs = Math.ceil(heartbeatMs * DEAD_AFTER_HEARTBEATS)
  const server = createServer(options.log)
  const reportFailure: ReportFailure = (error) => server.log.error(describeFailure(error))

  const { id, epoch } = await identify(orm)
  if (database.exclusive) await endEveryLease(orm, now())

  let origins = allowedOrigins(settings, settings.port)
  const switchboard = new Switchboard(reportFailure)
  const dispatcher = new Dispatcher(orm, now)
  const postOffice = new PostOffice(
    database,
    dispatcher,
    { sendsPerMinute: settings.sendsPerMinute, unread: options.unreadQuota },
    reportFailure,
  )
  const slices = new SliceStore(database)
  const answer = answerRequests({
    ...{ orm, switchboard, dispatcher, postOffice, leaseMs, now, reportFailure },
    slices,
    readContacts: contactReader(database),
    origins: () => origins,
  })

  await addRoutes(server, orm, (socket) => {
    const connection = new Connection(socket, answer, reportFailure)
    switchboard.add(connection)
    const hello = { protocol: PROTOCOL_VERSION, relay: id, epoch, publicUrl: origins[0], heartbeatMs }
    connection.push({ event: "hello", nonce: connection.id, ...hello })
  })
  const port = await listen(server, settings.host, settings.port)
  origins = allowedOrigins(settings, port)

  const stopHeartbeat = every(heartbeatMs, reportFailure, async () => {
    const attending = switchboard.beat().map((connection) => connection.id)
    if (attending.length === 0) return
    await renewLeases(orm, attending, now(), leaseMs)
    await dispatcher.sweep()
  })
  const stopUpkeep = every(HOUR_MS, reportFailure, async () => {
    await forgetOldSessions(orm, now())
    await slices.dropAbandoned(now())
    // The embedded database has no autovacuum.
    if (database.exclusive) await orm.execute(sql`vacuum analyze`)
  })

  return {
    publicUrl: origins[0],
    port,
    adminLink: await firstAdminLink(orm, origins[0], now()),
    async close() {
      await Promise.all([stopHeartbeat(), stopUpkeep()])
      await Promise.all([switchboard.close(), server.close()])
      await postOffice.drained()
      await dispatcher.drained()
    },
  }
}

async function identify(orm: Orm): Promise<typeof relay.$inferSelect> {
  const [row] = await orm
    .insert(relay)
    .values({ id: randomId(), epoch: randomId() })
    .onConflictDoUpdate({ target: relay.singleton, set: { singleton: true } })
    .returning()
  return row as typeof relay.$inferSelect
}

/** Gives a function that stops the timer and waits for the last run. */
function every(intervalMs: number, reportFailure: ReportFailure, work: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve()
  const timer = setInterval(() => {
    running = work().catch(reportFailure)
  }, intervalMs)
  return () => {
    clearInterval(timer)
    return running
  }
}
