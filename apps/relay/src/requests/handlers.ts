import type { Params, RequestType, Result } from "@crosstalk/protocol"
import type { Orm } from "../database/database.ts"
import type { Vouchers } from "../identity/vouchers.ts"
import type { Dispatcher } from "../mail/dispatcher.ts"
import type { Rollbacks } from "../operations/rollbacks.ts"
import type { Replicas } from "../replicas.ts"
import type { Connection, Member } from "../socket/connection.ts"
import type { Connections } from "../socket/connections.ts"
import type { Followers } from "../socket/followers.ts"

export interface Services {
  orm: Orm
  dispatcher: Dispatcher
  connections: Connections
  followers: Followers
  replicas: Replicas
  rollbacks: Rollbacks
  vouchers: Vouchers
  now(): Date
}

/** A handler whose result is empty may return nothing. */
type Handlers<Type extends RequestType, Caller extends unknown[]> = {
  [Each in Type]: (
    params: Params<Each>,
    ...caller: Caller
  ) => Promise<Result<Each> extends Record<string, never> ? unknown : Result<Each>>
}

export type GuestHandlers<Type extends RequestType> = Handlers<Type, [Connection]>
export type MemberHandlers<Type extends RequestType> = Handlers<Type, [Member, Connection]>
