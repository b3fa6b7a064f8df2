import { type MemberRequest, Refused, type Ruling } from "@crosstalk/protocol"
import type { FastifyBaseLogger } from "fastify"
import { Backup } from "../admin/backup.ts"
import { adminLink, type Barred, bar, listPeople, promote, requireAdmin } from "../admin/people.ts"
import type { Connection } from "../socket/connection.ts"
import { expel } from "./announce.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

/** Each holds a connection to the database, and a file as large as it. */
const MAX_BACKUPS = 2

export function adminHandlers(
  services: Services,
  log: FastifyBaseLogger,
): MemberHandlers<Extract<MemberRequest, `admin.${string}`>> {
  const { orm, vouchers, now } = services
  const backups = new Map<Connection, Backup>()

  const removed = (barred: Barred): Ruling => {
    expel(services, barred)
    return vouchers.forRuling("removed", barred.person)
  }

  /** Deletes the temporary file, and lets the connection's next backup be a new snapshot. */
  const endBackup = (connection: Connection): void => {
    backups
      .get(connection)
      ?.close()
      .catch((error: Error) => log.error(error.message))
    backups.delete(connection)
  }

  return {
    async "admin.people"(_, { person }) {
      await requireAdmin(orm, person)
      return listPeople(orm)
    },

    async "admin.promote"({ handle }, { person }) {
      await requireAdmin(orm, person)
      const promoted = await promote(orm, handle)
      log.info({ admin: person, handle }, "promoted")
      return vouchers.forRuling("promoted", promoted)
    },

    async "admin.remove"({ handle }, { person }) {
      await requireAdmin(orm, person)
      const barred = await bar(orm, person, handle, now())
      log.info({ admin: person, handle }, "removed")
      return removed(barred)
    },

    async "admin.invite"(params, { person }) {
      await requireAdmin(orm, person)
      const { expiresAt, barred } = await adminLink(orm, person, params, now())
      log.info({ admin: person, handle: params.replace }, barred ? "removed, to be replaced" : "invited")
      return { expiresAt: expiresAt.getTime(), removed: barred && removed(barred) }
    },

    /** The first request starts the snapshot. Later ones touch no table: on the embedded database they would wait for it. */
    async "admin.backup"({ offset }, { person }, connection) {
      if (!backups.has(connection)) await requireAdmin(orm, person)
      if (!backups.has(connection) && connection.open) {
        if (backups.size >= MAX_BACKUPS) throw new Refused({ code: "too_many", what: "backups", limit: MAX_BACKUPS })
        backups.set(connection, new Backup(orm, now()))
        connection.socket.once("close", () => endBackup(connection))
        log.info({ admin: person }, "backup started")
      }
      const chunk = (await backups.get(connection)?.read(offset)) ?? { data: Buffer.alloc(0), done: false }
      if (chunk.done) endBackup(connection)
      return chunk
    },
  }
}
