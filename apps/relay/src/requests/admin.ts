import type { MemberRequest } from "@crosstalk/protocol"
import type { FastifyBaseLogger } from "fastify"
import { Backup } from "../admin/backup.ts"
import { adminLink, type Barred, bar, listPeople, promote, requireAdmin } from "../admin/people.ts"
import type { Replicas } from "../replicas.ts"
import type { Connection } from "../socket/connection.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

export function adminHandlers(
  { orm, connections, now }: Services,
  replicas: Replicas,
  log: FastifyBaseLogger,
): MemberHandlers<Extract<MemberRequest, `admin.${string}`>> {
  const backups = new WeakMap<Connection, Backup>()

  const expel = ({ person, audience }: Barred): void => {
    connections.evict(person)
    replicas.hint("evict", [person])
    connections.tell(audience, "contacts_changed")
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
      await promote(orm, handle)
      log.info({ admin: person, handle }, "promoted")
    },

    async "admin.remove"({ handle }, { person }) {
      await requireAdmin(orm, person)
      expel(await bar(orm, person, handle))
      log.info({ admin: person, handle }, "removed")
    },

    async "admin.invite"(params, { person }) {
      await requireAdmin(orm, person)
      const { expiresAt, barred } = await adminLink(orm, person, params, now())
      if (barred) expel(barred)
      log.info({ admin: person, handle: params.replace }, barred ? "removed, to be replaced" : "invited")
      return { expiresAt: expiresAt.getTime() }
    },

    /** The first request starts the snapshot. Later ones touch no table: on the embedded database they would wait for it. */
    async "admin.backup"({ offset }, { person }, connection) {
      if (!backups.has(connection)) await requireAdmin(orm, person)
      if (!backups.has(connection) && connection.open) {
        backups.set(connection, new Backup(orm, now()))
        connection.socket.once("close", () => endBackup(connection))
        log.info({ admin: person }, "backup started")
      }
      const chunk = (await backups.get(connection)?.read(offset)) ?? { data: "", done: false }
      if (chunk.done) endBackup(connection)
      return chunk
    },
  }
}
