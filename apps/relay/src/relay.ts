import { setTimeout as pause } from "node:timers/promises"
import { DAY_MS, DEAD_AFTER_HEARTBEATS, HEARTBEAT_MS, PROTOCOL_VERSION, RELEASE, SECOND_MS } from "@crosstalk/protocol"
import type { QuotaLimits } from "./attention/unread-quota.ts"
import type { Database } from "./database/database.ts"
import { cannotUse } from "./database/open.ts"
import { describeFailure, type ReportFailure } from "./failure.ts"
import { addRoutes, createServer, type LogSink, listen } from "./http.ts"
import { firstAdminLink } from "./identity/links.ts"
import { freezeViews } from "./identity/rooms.ts"
import { Vouchers } from "./identity/vouchers.ts"
import { Dispatcher } from "./mail/dispatcher.ts"
import { SliceStore } from "./mail/slices.ts"
import { StoredBytes } from "./mail/stored-bytes.ts"
import { Submissions } from "./mail/submissions.ts"
import { Metrics } from "./operations/metrics.ts"
import { Rollbacks } from "./operations/rollbacks.ts"
import { startRoutines, UPKEEP_MS } from "./operations/routines.ts"
import { servePackage } from "./package/routes.ts"
import { endEveryLease, Leases } from "./presence/leases.ts"
import { databaseCheck } from "./readiness.ts"
import { type Hint, Replicas } from "./replicas.ts"
import { adminHandlers } from "./requests/admin.ts"
import { confiningBots } from "./requests/bots.ts"
import { followHandlers } from "./requests/follow.ts"
import { footprintHandlers } from "./requests/footprints.ts"
import { guestHandlers } from "./requests/guest.ts"
import { HandBacks } from "./requests/hand-backs.ts"
import type { Services } from "./requests/handlers.ts"
import { identityHandlers } from "./requests/identity.ts"
import { mailHandlers } from "./requests/mail.ts"
import { presenceHandlers } from "./requests/presence.ts"
import { answerRequests } from "./requests/router.ts"
import { allowedOrigins, type RelaySettings } from "./settings.ts"
import { Allowances } from "./socket/allowance.ts"
import { Connection } from "./socket/connection.ts"
import { Connections } from "./socket/connections.ts"
import { Followers } from "./socket/followers.ts"
import { networkOf } from "./socket/guests.ts"

const LOGIN_WITHIN_MS = 30 * SECOND_MS
/** Longer than sockets get to drain. Work that is left by then waits on a silent database, and was not acknowledged. */
const CLOSE_WITHIN_MS = 7 * SECOND_MS

export interface RelayOptions {
  log: LogSink
  /** The built files that this relay runs from, to serve as a package. */
  dist?: string
  /** Makes an admin's link even though people have joined. */
  newAdmin?: boolean
  heartbeatMs?: number
  upkeepMs?: number
  loginWithinMs?: number
  now?: () => Date
  unreadQuota?: QuotaLimits
}

export interface Relay {
  publicUrl: string
  port: number
  /** Present while nobody has joined, or if asked for. */
  adminLink: string | undefined
  /** Finishes the requests under way, and leaves the database open. */
  close(): Promise<void>
}

export function startRelay(database: Database, settings: RelaySettings, options: RelayOptions): Promise<Relay> {
  return start(database, settings, options).catch(cannotUse(settings))
}

async function start(database: Database, settings: RelaySettings, options: RelayOptions): Promise<Relay> {
  const {
    heartbeatMs = HEARTBEAT_MS,
    upkeepMs = UPKEEP_MS,
    loginWithinMs = LOGIN_WITHIN_MS,
    now = (): Date => new Date(),
  } = options
  const { orm } = database
  const server = createServer(options.log, settings)
  const log = server.log.child({}, { level: "info" })
  const reportFailure: ReportFailure = (error) => log.error(describeFailure(error))

  const retentionMs = settings.retentionDays * DAY_MS
  const rollbacks = await Rollbacks.watch(orm, retentionMs, now)
  const vouchers = new Vouchers(() => rollbacks.epoch)
  await freezeViews(orm)
  if (database.exclusive) await endEveryLease(orm, now())

  const replicas = new Replicas(database.channel, reportFailure)
  const connections = new Connections({ ...settings, loginWithinMs }, replicas, reportFailure)
  const dispatcher = new Dispatcher(orm, replicas, now)
  const storage = new StoredBytes(database, settings.storedBytesPerPerson, reportFailure)
  const submissions = new Submissions(
    database,
    dispatcher,
    { ...settings, unread: options.unreadQuota, storage },
    { vouchers, retentionMs, onStored: (id) => rollbacks.stored(id) },
    reportFailure,
  )
  const slices = new SliceStore(database)
  const metrics = new Metrics(() => connections.counts(), settings.metricsToken !== undefined)
  const leaseMs = Math.ceil(heartbeatMs * DEAD_AFTER_HEARTBEATS)
  const leases = new Leases(database, leaseMs, now)
  const followers = new Followers(orm, connections, leaseMs, reportFailure)
  const services = { orm, connections, followers, replicas, dispatcher, rollbacks, vouchers, now }
  rollbacks.on("epoch", () => {
    log.warn("The database has lost what this relay acknowledged, as after a rollback. Clients are handing it back.")
    connections.startOver()
    replicas.hint("epoch", [""])
  })

  let origins = allowedOrigins(settings, settings.port)
  const route = answerRequests(
    guestHandlers(services, new HandBacks(services, retentionMs), leases, () => origins, reportFailure),
    {
      ...identityHandlers(database, services),
      ...mailHandlers(services, submissions, slices, storage, retentionMs),
      ...presenceHandlers(services),
      ...footprintHandlers(services),
      ...followHandlers(services),
      ...adminHandlers(services, log),
    },
    metrics,
  )
  const answer = confiningBots(orm, route)
  const allowances = new Allowances()

  const checkDatabase = databaseCheck(orm, reportFailure)
  const served = { release: RELEASE, installer: options.dist && servePackage(server, options.dist) }
  let draining = false
  await addRoutes(server, {
    metrics: metrics.registry,
    metricsToken: settings.metricsToken,
    unready: async () => (draining ? "shutting down" : checkDatabase()),
    accept(socket, transport, address) {
      if (draining) return socket.terminate()
      const connection = new Connection(socket, transport, networkOf(address), { answer, allowances, reportFailure })
      const { relay, id: epoch } = rollbacks.epoch
      const hello = { protocol: PROTOCOL_VERSION, relay, epoch, publicUrl: origins[0], heartbeatMs, retentionMs }
      if (connections.add(connection)) connection.push({ event: "hello", nonce: connection.id, ...hello, ...served })
    },
  })
  const port = await listen(server, settings.host, settings.port)
  origins = allowedOrigins(settings, port)

  const abandon = async (error: unknown): Promise<never> => {
    await server.close()
    throw error
  }
  const adminLink = await firstAdminLink(orm, origins[0], options.newAdmin ?? false, now()).catch(abandon)
  const stopListening = await replicas
    .listen(
      (hints) => applyHints(hints, services).catch(reportFailure),
      () => dispatcher.resweep().catch(reportFailure),
    )
    .catch(abandon)
  const stopRoutines = startRoutines({
    ...services,
    database,
    leases,
    slices,
    heartbeatMs,
    upkeepMs,
    retentionMs,
    reportFailure,
  })

  const finishWork = async (): Promise<void> => {
    await Promise.all([stopRoutines(), connections.close()])
    await Promise.all([submissions.drained(), storage.close()])
    await Promise.all([dispatcher.drained(), followers.drained()])
  }

  return {
    publicUrl: origins[0],
    port,
    adminLink,
    async close() {
      draining = true
      const deadline = pause(CLOSE_WITHIN_MS, undefined, { ref: false })
      await Promise.race([finishWork(), deadline])
      await Promise.all([Promise.race([stopListening(), deadline]), server.close()])
    },
  }
}

/** Applies other replicas' hints to this relay's connections. */
async function applyHints(hints: Hint[], { connections, dispatcher, followers, rollbacks }: Services): Promise<void> {
  for (const each of hints) {
    if (each.hint === "evict") connections.evict(each.person, each.device)
    else if (each.hint === "follow") followers.set(each.person, each.connection, each.on)
    else if (each.hint === "epoch") await rollbacks.check()
    else if (each.hint !== "mail") connections.tellHere([each.person], each.hint)
    else if (dispatcher.watches.anyBy(each.person)) connections.tellHere([each.person], "items_changed")
  }
  await dispatcher.resweep(hints.filter(({ hint }) => hint === "mail").map(({ person }) => person))
}
