import { createContext } from "preact"
import { useContext } from "preact/hooks"
import type { Params, State } from "./api.ts"

export type Action = "reply" | "answer" | "markRead" | "invitation" | "mute" | "unmute" | "focus" | "earlier"

/** What every part of the page can see and do. */
export interface Desk {
  state: State
  /** No action can succeed, or one is under way. */
  frozen: boolean
  /** Tells the person how it went, and says whether it worked. */
  act<Name extends Action>(name: Name, params: Params<Name>): Promise<boolean>
}

export const DeskContext = createContext<Desk | undefined>(undefined)

export const useDesk = (): Desk => useContext(DeskContext) as Desk

export function nameOf({ me, peers }: State, handle: string): string {
  if (handle === "me") return "Your sessions"
  return handle === me.handle ? "You" : (peers.find((peer) => peer.handle === handle)?.name ?? handle)
}
