import type { SessionState } from "@crosstalk/protocol"
import type { StandInHost } from "./stand-in/run.ts"
import type { Journal } from "./turn/journal.ts"

/** What a session needs from the program that runs its agent. An adapter only translates, and decides nothing. */
export interface Host {
  /** As peers see it. */
  readonly name: string | undefined
  /** Kept where the host's hooks find it. */
  readonly journal: Journal
  /** Whether a hook that reports an event shows that the host can be woken too. */
  readonly wakesByHook: boolean
  /** It runs one prompt and ends, so mail prefers any other session. */
  readonly headless: boolean
  /** Undefined if the host cannot run a model with our tools alone. */
  readonly standIn: StandInHost | undefined
  /** `onChange` is told when the host turns out to be wakeable, or not. Throws if the settings name no way to wake it. */
  waker(onChange: (wakeable: boolean) => void): Waker
  /** In a dialog that no model can answer. Undefined unless a human is known to have answered it. */
  askHuman(question: string, signal: AbortSignal): Promise<boolean | undefined>
  /** Asks the host for its state, to catch changes for which it sends no event. */
  probe(): Promise<SessionState | undefined>
  /** What the human typed in the last few turns, and the replies. Throws the reason if that cannot be had. */
  turns(count: number): Promise<string>
}

/** `turn` is the result of a hook within a turn. `host` is a way that the host has to start a turn. */
export type WakePath = "waiter" | "bell" | "channel" | "host" | "turn"
export type OnDelivered = (path: WakePath) => void

/** A way to get a notice to an idle session. One notice is out at a time. */
export interface Waker {
  /** Whether it works before any hook has called the server. */
  readonly ready: boolean
  /** Whether notices for a busy session also use this waker, instead of a hook's result. */
  readonly carriesAll: boolean
  wake(notice: string, onDelivered: OnDelivered): void
  /** Ends the pending wake: its notice is either reported as delivered or withdrawn. */
  recall(): void
  /** Makes the host run a hook, which can show its human a line with no model turn. */
  nudge(): void
  close(): void
}
