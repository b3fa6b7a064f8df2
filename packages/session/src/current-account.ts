import { type FSWatcher, watch } from "node:fs"
import { basename } from "node:path"
import { Accounts, logFailure, logged } from "@crosstalk/client"
import { homePath } from "@crosstalk/client/home"
import type { Settings } from "@crosstalk/client/settings"
import { isRefused } from "@crosstalk/protocol"
import type { Host } from "./host.ts"
import { Joined } from "./joined.ts"
import type { Timing } from "./timing.ts"

/** The files whose change can put a folder on another account. */
const DECIDING = (["identity", "bindings", "accounts"] as const).map((what) => basename(homePath("", what)))
/** A watch misses what another machine writes to a network home, so the poll only slows down. */
const POLLS_SAVED_BY_WATCHING = 60

/**
 * Keeps a session on the account of the folder that it began in. `join`, `use` and `leave` in a terminal change which
 * that is, and the session follows with no restart.
 */
export class CurrentAccount {
  readonly #settings: Settings
  readonly #host: Host
  readonly #timing: Timing
  readonly #onJoined: (joined: Joined, switchedTo: string | undefined) => void
  #joined: Joined | undefined
  #lastHome: string | undefined
  #leaving: Promise<unknown> = Promise.resolve()
  #poll: NodeJS.Timeout | undefined
  #watchers: FSWatcher[] = []
  #stopped = false

  /** `switchedTo` names the account, if the session has been on another. */
  constructor(
    settings: Settings,
    host: Host,
    timing: Timing,
    onJoined: (joined: Joined, switchedTo: string | undefined) => void,
  ) {
    this.#settings = settings
    this.#host = host
    this.#timing = timing
    this.#onJoined = onJoined
  }

  /** As of the last check. */
  get joined(): Joined | undefined {
    return this.#joined
  }

  /** Checks now, and throws the reason if there is no account to use. */
  require(): Joined {
    if (this.#stopped && this.#joined) return this.#joined
    try {
      const chosen = new Accounts(this.#settings.home).at(this.#settings.folder)
      if (this.#joined?.account.home === chosen.home) return this.#joined
      this.#leave()
      const joined = new Joined(this.#settings, chosen, this.#host, this.#host.journal, this.#timing)
      const switched = (this.#lastHome ?? chosen.home) !== chosen.home
      this.#joined = joined
      this.#lastHome = chosen.home
      this.#watch(new Set([this.#settings.home, chosen.home]))
      this.#onJoined(joined, switched ? chosen.name : undefined)
      return joined
    } catch (error) {
      this.#leave()
      throw error
    }
  }

  /** Checks now, and from now on. The tools say what is wrong. */
  follow(): void {
    try {
      this.require()
    } catch (error) {
      if (!isRefused(error, "no_identity")) logFailure(this.#settings.home, "open the account", error)
    }
    this.#pollLater()
  }

  #pollLater(): void {
    clearTimeout(this.#poll)
    if (this.#stopped) return
    const ms = this.#timing.identityPollMs * (this.#watchers.length > 0 ? POLLS_SAVED_BY_WATCHING : 1)
    this.#poll = setTimeout(() => this.follow(), ms).unref()
  }

  /** Polling once a second would be half of an idle session's CPU time. */
  #watch(homes: Set<string>): void {
    const onChange = (_: string, name: string | null): void => {
      if (name === null || DECIDING.includes(name)) this.follow()
    }
    try {
      for (const home of homes)
        this.#watchers.push(watch(home, { persistent: false }, onChange).on("error", () => this.#unwatch()))
    } catch {
      // The system has run out of file watches.
      this.#unwatch()
    }
  }

  #unwatch(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close()
    this.#pollLater()
  }

  /** The current account's connection stays open, for calls that are under way. */
  stop(): Promise<unknown> {
    this.#stopped = true
    this.#unwatch()
    return Promise.all([this.#joined?.stop(), this.#leaving])
  }

  #leave(): void {
    const left = this.#joined
    if (!left) return
    this.#joined = undefined
    this.#unwatch()
    // Its last report is as a hidden session, which takes its name and repository off that relay.
    const gone = Promise.all([left.stop(), left.session.publish(), left.account.messages.settled()])
      .finally(() => left.account.close())
      .catch(logged(left.account.home, "leave an account"))
    this.#leaving = Promise.all([this.#leaving, gone])
  }
}
