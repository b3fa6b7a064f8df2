import { EventEmitter } from "node:events"
import { setTimeout as pause } from "node:timers/promises"
import {
  arePaired,
  currentDevices,
  entryHash,
  everPaired,
  extendLog,
  extendRoom,
  GRANT_TAG_CHARS,
  type Hash,
  hasDevice,
  headFor,
  isRefused,
  livePairings,
  owedTo,
  type Params,
  type Person,
  type PersonChange,
  type PersonId,
  type PersonLog,
  personRules,
  type RandomId,
  Refused,
  type Result,
  type Room,
  type RoomChange,
  type RoomLog,
  replayLog,
  roomRules,
  signEntry,
  type Unsending,
} from "@crosstalk/protocol"
import { coalesce } from "../base/coalesce.ts"
import type { News } from "../base/news.ts"
import type { Requester } from "../connection/socket.ts"
import { tolerating } from "../connection/transient.ts"
import { LogFiles, REFETCH } from "../store/contact-files.ts"
import type { DeviceKeys } from "../store/device.ts"
import { keepRulings } from "../store/rulings.ts"
import { fetchContacts } from "./contact-pages.ts"
import { deviceNews } from "./device-news.ts"
import { handBack, type LostEntries } from "./hand-back.ts"
import { LogBook } from "./log-book.ts"
import { type MailKeys, needsNewKey, newMailKey, unwrapMailKeys } from "./mail-keys.ts"
import { MessageKeys } from "./message-keys.ts"
import { isOrphaned, predecessorOf } from "./room-succession.ts"

const GONE =
  "Your open asks and handoffs to them have come back to you, and their handoffs to you can still be taken. Anyone who returns under that handle is a new identity, to pair with again."
const MAX_APPEND_ATTEMPTS = 50
/** Enough to fetch whole logs and hand entries back, twice over. A relay that lies must not keep a sync going. */
const MAX_PULL_ROUNDS = 6

/** Only a `peer`, a `bot` or a `stranger` may wake anyone. The others' mail can still be read, and is marked. */
export type Standing = "self" | "peer" | "bot" | "stranger" | "former_peer" | "removed_device"

/**
 * The verified logs of this person, their rooms, and everyone whom they know. Addresses and keys come
 * from these, never from the relay's word. `news` is a line for the human, with nothing that a peer chose but a handle.
 */
export class Contacts extends EventEmitter<{ news: [News]; grown: [] }> {
  readonly self: PersonId
  readonly device: DeviceKeys
  readonly people: LogBook<PersonChange, Person>
  readonly rooms: LogBook<RoomChange, Room>
  readonly messageKeys = new MessageKeys()
  /** The rest of the relay's last answer, not yet verified. */
  pulled: { attention: string | undefined; unsendings?: Unsending[]; epoch: RandomId; clockAheadMs: number } | undefined
  readonly #home: string
  readonly #relay: Requester
  readonly #afterSync: () => Promise<unknown>
  #mailKeys: { state: Person; keys: Promise<MailKeys> } | undefined
  /** Entries that the relay has and no longer shows us, as after a parting. They are not offered again in that epoch. */
  readonly #hidden = new Set<string>()

  /** `afterSync` is the last step of each sync. */
  constructor(
    home: string,
    self: PersonId,
    device: DeviceKeys,
    relay: Requester,
    afterSync: () => Promise<unknown>,
    Files = LogFiles,
  ) {
    super()
    this.device = device
    this.people = new LogBook(new Files(home, "people"), personRules)
    this.rooms = new LogBook(new Files(home, "rooms"), roomRules)
    this.#home = home
    this.self = self
    this.#relay = relay
    this.#afterSync = afterSync
  }

  get me(): PersonLog {
    const log = this.people.get(this.self)
    if (!log) throw new Refused({ code: "damaged_file", path: this.people.files.pathOf(this.self), remedy: REFETCH })
    return log
  }

  /** The head of our own log that this device names in what it signs. */
  get head(): Hash {
    return headFor(this.me, this.device.signing.publicKey)
  }

  get(person: PersonId): PersonLog | undefined {
    return this.people.get(person)
  }

  /** A bot's ends in `[bot]`, which no person's can. */
  handleOf(person: PersonId): string {
    const { handle = person.slice(0, 8), bot } = this.get(person)?.state ?? {}
    return bot ? `${handle}[bot]` : handle
  }

  peers(): PersonLog[] {
    return this.people.all().filter(({ id }) => this.isPeer(id))
  }

  isBarred(person: PersonId): boolean {
    return Boolean(this.people.grants(person).barred)
  }

  isPeer(person: PersonId): boolean {
    const log = person === this.self || this.isBarred(person) ? undefined : this.get(person)
    return (
      log !== undefined &&
      (arePaired(this.me, log) || this.joinedRooms().some(({ state }) => state.team && state.members.has(person)))
    )
  }

  /** Whether we ever agreed to hear from them directly. */
  everPeer(log: PersonLog): boolean {
    const teammates = ({ state }: RoomLog): boolean =>
      state.team && state.stays.has(log.id) && state.stays.has(this.self)
    return everPaired(this.me, log) || this.rooms.all().some(teammates)
  }

  /** How the sender of direct mail, or of a post to `room`, stands with us now. */
  standingOf(sender: PersonId, room: Hash | null | undefined): Standing {
    if (sender === this.self) return "self"
    if (this.isBarred(sender)) return "former_peer"
    const bot = room ? this.rooms.get(room)?.state.bots.get(sender) : undefined
    if (bot && this.get(sender)?.state.bot) {
      // A bot can press no harder than its maker could.
      const maker = bot.ended ? "former_peer" : this.standingOf(bot.maker, room)
      return maker === "self" || maker === "peer" ? "bot" : maker
    }
    const members = room ? this.rooms.get(room)?.state.members : undefined
    if (room && !(members?.has(sender) && members.has(this.self))) return "former_peer"
    return this.isPeer(sender) ? "peer" : room ? "stranger" : "former_peer"
  }

  joinedRooms(): RoomLog[] {
    return this.rooms.all().filter(({ state }) => state.members.has(this.self))
  }

  /** An invitation counts only from a peer, or a member of the orphaned room that it continues, whatever the relay let through. */
  pendingRooms(): RoomLog[] {
    return this.rooms.all().filter((room) => {
      const inviter = room.state.invited.get(this.self)
      if (!inviter || this.isBarred(inviter)) return false
      const old = predecessorOf(this, room)
      return old
        ? isOrphaned(this, old) && (this.isPeer(inviter) || old.state.members.has(inviter))
        : this.isPeer(inviter)
    })
  }

  mailKeys(): Promise<MailKeys> {
    const { state } = this.me
    if (this.#mailKeys?.state !== state) this.#mailKeys = { state, keys: unwrapMailKeys(state, this.device) }
    return this.#mailKeys.keys
  }

  /** The log of someone whom we are about to seal to. */
  sealable(person: PersonId): PersonLog {
    const log = this.get(person)
    if (!log) throw new Refused({ code: "not_peer" })
    const objection = this.people.objection(person, log.state.handle)
    if (objection) throw objection
    if (log.state.keyExposed) throw new Refused({ code: "key_exposed", name: log.state.handle })
    return log
  }

  canSealTo(person: PersonId): boolean {
    return this.people.isUsable(person) && !this.get(person)?.state.keyExposed
  }

  /** Brings our logs and the relay's into line, and signs any new key, pairing or unpairing that they require of us. */
  readonly sync = coalesce(async (): Promise<void> => {
    await this.#pull()
    // An entry that cannot be appended now is retried at the next sync, and must not block our mail.
    const later = tolerating("too_fast", "too_many", "upgrade_needed", "log_forked")
    await this.append(() => this.#owedKey()).catch(later)
    for (const { id } of this.people.all()) {
      const gone = this.#howGone(id)
      const owed = (): PersonChange | undefined => {
        const log = this.get(id) as PersonLog
        if (!gone) return owedTo(log, this.me)
        const via = livePairings(this.me, log)
        return via.length > 0 ? { op: "unpair", peer: id, via } : undefined
      }
      const signed = await this.append(owed).catch(later)
      if (signed?.change.op === "pair") this.emit("news", `${this.handleOf(id)} used your link, and is now your peer.`)
      if (signed?.change.op === "unpair")
        this.emit("news", `${this.handleOf(id)} ${gone ? `${gone} ${GONE}` : "ended your pairing."}`)
    }
    await this.#afterSync()
  })

  /** What the relay's clock shows when ours shows `local`. */
  relayTime(local = Date.now()): Date {
    return new Date(local + (this.pulled?.clockAheadMs ?? 0))
  }

  /** `decide` is asked again if another process of ours extends the log first. */
  append(
    decide: () => PersonChange | undefined | Promise<PersonChange | undefined>,
  ): Promise<(Result<"log.append"> & { change: PersonChange }) | undefined> {
    return this.untilCurrent(async () => {
      const { tips, entries, state } = this.me
      const change = await decide()
      if (!change) return undefined
      const objection = this.people.objection(this.self, state.handle)
      if (objection) throw objection
      if (this.people.refused.has(this.self)) throw new Refused({ code: "log_forked", name: state.handle })
      const entry = await signEntry(personRules, tips, change, this.device.signing)
      const result = await this.#relay.request("log.append", { entry })
      this.people.keep(replayLog(personRules, [...entries, entry]), { [entryHash(entry)]: result.voucher })
      return { ...result, change }
    })
  }

  /** Retries an append on fresh logs for as long as another writer wins the race. */
  async untilCurrent<Value>(attempt: () => Promise<Value>): Promise<Value> {
    for (let attempts = 1; ; attempts++) {
      try {
        return await attempt()
      } catch (error) {
        if (!isRefused(error, "stale_head") || attempts === MAX_APPEND_ATTEMPTS) throw error
        const stopped = this.people.stopped.get(this.self)
        if (stopped) throw new Refused({ code: "upgrade_needed", what: "That change", ...stopped })
        await pause(Math.random() * 10 * attempts)
        await this.#pull()
      }
    }
  }

  /** The logs that we already have, so that the relay sends only newer entries. */
  held(): Params<"contacts"> {
    const grantTags: Record<PersonId, string> = {}
    for (const { id } of this.people.all()) {
      const { theirGrant } = this.people.grants(id)
      if (theirGrant) grantTags[id] = theirGrant.slice(-GRANT_TAG_CHARS)
    }
    return { have: Object.fromEntries([...this.people.have(), ...this.rooms.have()]), grantTags }
  }

  #howGone(person: PersonId): string | undefined {
    if (this.isBarred(person)) return "was removed from the relay."
    return currentDevices((this.get(person) as PersonLog).state).length === 0 ? "has left the relay." : undefined
  }

  async #owedKey(): Promise<PersonChange | undefined> {
    const { state } = this.me
    // With one key there has been no removal, and most commands then need not unwrap anything.
    if (state.mailKeys.length === 1 || !hasDevice(state, this.device.signing.publicKey)) return undefined
    const keys = await this.mailKeys()
    return needsNewKey(state, keys)
      ? { op: "rekey", mailKey: await newMailKey(currentDevices(state), keys) }
      : undefined
  }

  /** Fetches what we lack, and hands back what the relay lacks. */
  async #pull(): Promise<void> {
    const taken = new Set<string>()
    for (let round = 0; round < MAX_PULL_ROUNDS; round++) {
      await this.#fetch()
      if (this.people.inDoubt || this.rooms.inDoubt) continue
      const nameOf = ({ entries }: LostEntries): string => `${this.pulled?.epoch} ${entries.at(-1)?.entry}`
      const missing = [this.people, this.rooms].flatMap((book) =>
        [...book.lost].map(([id, entries]) => ({ id, room: book === this.rooms, entries })),
      )
      for (const name of missing.map(nameOf)) if (taken.has(name)) this.#hidden.add(name)
      const lost = missing.filter((log) => !this.#hidden.has(nameOf(log)))
      const refused = await handBack(this.#relay, lost).catch(tolerating("too_fast"))
      // The next sync goes on.
      if (!refused) return
      for (const log of lost) {
        if (refused.includes(log)) (log.room ? this.rooms : this.people).refused.add(log.id)
        else taken.add(nameOf(log))
      }
      if (refused.length === lost.length) return
    }
  }

  async #fetch(): Promise<void> {
    const [people, rooms] = [this.people.all(), this.rooms.all()]
    const answer = await fetchContacts(this.#relay, this.held())
    this.pulled = {
      attention: answer.attention ?? undefined,
      unsendings: answer.unsendings,
      epoch: answer.epoch,
      clockAheadMs: answer.now - Date.now(),
    }
    const removed = answer.people.filter(({ id }) => !this.isBarred(id))
    keepRulings(
      this.#home,
      removed.flatMap(({ id, barred }) => (barred ? { ruling: "removed", person: id, voucher: barred } : [])),
    )

    const before = this.get(this.self)?.state
    const unusablePeople = await this.people.merge(answer.people, people, (trusted, added) =>
      extendLog(personRules, trusted, added),
    )
    const unusableRooms = await this.rooms.merge(answer.rooms, rooms, (trusted, added) =>
      extendRoom(
        trusted,
        added,
        (id) => this.get(id),
        (id) => this.people.stopped.get(id),
      ),
    )
    for (const objection of [
      ...unusablePeople.map(({ id, state }) => this.people.objection(id, state.handle)),
      ...unusableRooms.map(({ id }) => this.rooms.objection(id, `the room ${id.slice(0, 8)}`)),
    ]) {
      if (objection) this.emit("news", { cause: objection })
    }
    if ([...answer.people, ...answer.rooms].some(({ entries }) => entries.length > 0)) this.emit("grown")
    for (const line of deviceNews(before ?? this.me.state, this.me.state)) this.emit("news", line)
  }
}
