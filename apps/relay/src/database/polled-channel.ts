import { setTimeout as pause } from "node:timers/promises"
import type { Sql } from "postgres"
import type { Channel } from "./database.ts"

const POLL_MS = 100
const KEPT = 1000
const HINTS_LOCK = 7117_0003

/** Replaces LISTEN and NOTIFY behind a pooler, which may give each statement to another server connection. */
export function polledChannel(client: Sql): Channel {
  const newest = async (): Promise<number> =>
    Number((await client`select coalesce(max(position), 0) as position from hints`)[0]?.position)
  return {
    // The lock makes positions commit in order, so that a reader's cursor skips none.
    notify: (payload) => client`
      with old as (delete from hints where position <= (select max(position) from hints) - ${KEPT}::int)
      insert into hints (payload) select ${payload}::text from pg_advisory_xact_lock(${HINTS_LOCK}::bigint)`,

    async listen(onPayload, onListening) {
      let cursor = await newest()
      let stopped = false
      const poll = async (): Promise<void> => {
        const rows = await client`
          select position, case when position > ${cursor}::bigint then payload end as payload
          from hints where position >= ${cursor}::bigint order by position`
        // The row at the cursor is gone if this relay has fallen far behind, or the database was put back.
        if (cursor > 0 && Number(rows[0]?.position) !== cursor) {
          cursor = await newest()
          return onListening()
        }
        for (const { position, payload } of rows) {
          cursor = Number(position)
          if (payload) onPayload(payload)
        }
      }
      const polling = (async () => {
        // The heartbeat logs an outage. A failed poll leaves the cursor where it was.
        for (; !stopped; await pause(POLL_MS)) await poll().catch(() => {})
      })()
      return () => {
        stopped = true
        return polling
      }
    },
  }
}
