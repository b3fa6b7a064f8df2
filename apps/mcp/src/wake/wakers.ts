import type { FSWatcher } from "node:fs"
import { Doorstep } from "./doorstep.ts"

/** How long a live waiter is given before the bell, which is slower, is rung as well. */
const WAITER_PATIENCE_MS = 500

/** A way to get a notice to an idle session. One notice is out at a time. */
export interface Waker {
  /** Whether it works before any hook has called the server. */
  readonly ready: boolean
  /** Whether notices for a busy session go this way too, and not in a hook's result. */
  readonly carriesAll: boolean
  wake(notice: string, onDelivered: () => void): void
  /** Settles the notice that is out: it has been delivered, or never will be. */
  recall(): void
  close(): void
}

export class ChannelWaker implements Waker {
  readonly ready = true
  readonly carriesAll = true
  readonly #send: (notice: string) => Promise<void>

  constructor(send: (notice: string) => Promise<void>) {
    this.#send = send
  }

  wake(notice: string, onDelivered: () => void): void {
    this.#send(notice).catch(() => {})
    onDelivered()
  }

  recall(): void {}
  close(): void {}
}

/** Leaves the notice for the waiter hook, and rings the bell if no waiter takes it. */
export class HookWaker implements Waker {
  readonly carriesAll = false
  readonly #doorstep: Doorstep
  readonly #watcher: FSWatcher
  #out: { onDelivered: () => void; bell: NodeJS.Timeout } | undefined

  constructor(home: string, hostPid: number, onWaiter: () => void) {
    this.#doorstep = new Doorstep(home, hostPid)
    Doorstep.sweep(home)
    this.#watcher = this.#doorstep.watch(() => {
      if (this.#out && !this.#doorstep.posted) this.recall()
      if (this.#doorstep.hasWaiter) onWaiter()
    })
  }

  get ready(): boolean {
    return this.#doorstep.hasWaiter
  }

  wake(notice: string, onDelivered: () => void): void {
    this.#doorstep.post(notice)
    const bell = setTimeout(() => this.#doorstep.ring(), this.#doorstep.hasWaiter ? WAITER_PATIENCE_MS : 0)
    this.#out = { onDelivered, bell }
  }

  recall(): void {
    const out = this.#out
    if (!out) return
    this.#out = undefined
    clearTimeout(out.bell)
    if (!this.#doorstep.takeBack()) out.onDelivered()
  }

  close(): void {
    this.recall()
    this.#watcher.close()
  }
}
