import type { OnDelivered, Waker } from "@crosstalk/session"
import { HookMailbox } from "./hook-mailbox.ts"

/** How long a live waiter is given before the bell, which is slower, is rung as well. */
const WAITER_PATIENCE_MS = 500
/** A ring is lost if the host is not yet watching. Rings much closer than this would be debounced into none. */
const RING_AGAIN_MS = 3000

export class ChannelWaker implements Waker {
  readonly ready = true
  readonly carriesAll = true
  readonly #send: (notice: string) => Promise<void>
  readonly #onFailure: (error: unknown) => void

  constructor(send: (notice: string) => Promise<void>, onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure
    this.#send = send
  }

  wake(notice: string, onDelivered: OnDelivered): void {
    this.#send(notice).catch(this.#onFailure)
    onDelivered("channel")
  }

  recall(): void {}
  nudge(): void {}
  close(): void {}
}

/** Leaves the notice for the waiter hook, and rings the bell if no waiter takes it. */
export class HookWaker implements Waker {
  readonly carriesAll = false
  readonly #mailbox: HookMailbox
  readonly #watcher: { close(): void }
  #out: { onDelivered: OnDelivered; waiter: number | undefined; bell: NodeJS.Timeout } | undefined

  constructor(home: string, hostPid: number, onReady: () => void) {
    this.#mailbox = new HookMailbox(home, hostPid)
    let hadBell = this.#mailbox.hasBell
    this.#watcher = this.#mailbox.watch(() => {
      if (this.#out && !this.#mailbox.posted) this.recall()
      // Only a new bell file shows that the host is watching. An old one may be left from a wake that failed.
      const newBell = !hadBell && this.#mailbox.hasBell
      hadBell ||= newBell
      if (newBell || this.#mailbox.hasWaiter) onReady()
    })
  }

  get ready(): boolean {
    return this.#mailbox.hasWaiter || this.#mailbox.hasBell
  }

  wake(notice: string, onDelivered: OnDelivered): void {
    const waiter = this.#mailbox.hasWaiter ? this.#mailbox.waiterPid : undefined
    this.#mailbox.post(notice)
    const ring = (): void => {
      out.bell = setTimeout(ring, RING_AGAIN_MS)
      this.#mailbox.ring()
    }
    const out = { onDelivered, waiter, bell: setTimeout(ring, waiter ? WAITER_PATIENCE_MS : 0) }
    this.#out = out
  }

  recall(): void {
    const out = this.#out
    if (!out) return
    this.#out = undefined
    clearTimeout(out.bell)
    if (!this.#mailbox.takeBack())
      out.onDelivered(out.waiter && out.waiter === this.#mailbox.waiterPid ? "waiter" : "bell")
  }

  nudge(): void {
    if (this.#mailbox.hasBell) this.#mailbox.ring()
  }

  close(): void {
    this.recall()
    this.#watcher.close()
  }
}
