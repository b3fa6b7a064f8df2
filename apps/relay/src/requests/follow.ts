import { pendingOf } from "../mail/pending.ts"
import type { Connection } from "../socket/connection.ts"
import type { MemberHandlers, Services } from "./handlers.ts"

export function followHandlers({ orm, followers, replicas }: Services): MemberHandlers<"follow" | "pending"> {
  const endsAtClose = new WeakSet<Connection>()
  return {
    async follow({ on }, { person }, connection) {
      const set = async (following: boolean): Promise<void> => {
        const wasOnline = followers.has(person)
        followers.set(person, connection.id, following)
        replicas.hintFollow(person, connection.id, following)
        if (wasOnline !== followers.has(person)) await followers.presenceChanged(person, false)
      }
      if (!connection.open) return
      // Nobody is left to tell of a failure, and each follower looks again at its next renewal.
      if (!endsAtClose.has(connection)) connection.socket.once("close", () => set(false).catch(() => {}))
      endsAtClose.add(connection)
      await set(on)
    },

    pending: (params, { person }) => pendingOf(orm, person, params),
  }
}
