import { createContext } from "preact"
import { useContext } from "preact/hooks"
import type { Calls } from "../server/calls.ts"
import type { Done } from "../view.ts"
import type { Params, Result, State } from "./api.ts"
import type { Route } from "./route.ts"

export type Action = { [Name in keyof Calls]: Result<Name> extends Done ? Name : never }[keyof Calls]

/** What every part of the page can see and do. */
export interface Desk {
  state: State
  route: Route
  /** It moves on each minute. */
  now: Date
  /** The inbox is not running, or an action is under way. */
  frozen: boolean
  /** That, or the relay is away, so that only what can be queued would work. */
  offline: boolean
  /** Tells the person how it went. Undefined if it failed. */
  act<Name extends Action>(name: Name, params: Params<Name>): Promise<Done | undefined>
}

export const DeskContext = createContext<Desk | undefined>(undefined)

export const useDesk = (): Desk => useContext(DeskContext) as Desk

export function nameOf({ me, peers }: State, handle: string): string {
  if (handle === "me") return "Your sessions"
  if (handle === me.handle) return "You"
  return peers?.find((peer) => peer.handle === handle)?.name ?? handle.replaceAll(",", ", ")
}

/** A mute ends by the clock, whether or not the server is there to say so. */
export function mutes({ state, now }: Desk): State["attention"]["muted"] {
  return state.attention.muted.filter(({ until }) => !until || new Date(until) > now)
}

export function isMuted(desk: Desk, who: string): boolean {
  return mutes(desk).some((each) => each.who === who)
}
