import { rmSync } from "node:fs"
import { join } from "node:path"
import { type Hash, livePairings, type PersonId, type RoomLog } from "@crosstalk/protocol"
import * as z from "zod"
import { jsonFilesIn, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import type { Contacts } from "./contacts.ts"

/** `answer`: their asks are answered with no dialog. `act`: their mail also does not turn the guard on. */
export type TrustLevel = "answer" | "act"

/** `ties` are the pairings and memberships for which it was given. A file from 0.1.0 has neither field. */
const TrustFile = z.object({ act: z.boolean().default(true), ties: z.array(z.string()).optional() })

export interface Trusted {
  /** Of a person or a team room. */
  id: Hash
  level: TrustLevel
}

/**
 * The peers and team rooms that this machine trusts, read afresh each time. Trust ends with the relationship that it
 * was given for, so pairing again or coming back to a room does not revive it.
 */
export class Trust {
  readonly #folder: string
  readonly #contacts: Contacts

  constructor(home: string, contacts: Contacts) {
    this.#folder = homePath(home, "trusted")
    this.#contacts = contacts
  }

  list(): Trusted[] {
    return this.#files()
      .filter(({ id, ties }) => this.#tiesTo(id).some((tie) => ties?.includes(tie) ?? true))
      .map(({ id, act }) => ({ id, level: act ? "act" : "answer" }))
  }

  /** Each trusted peer, at the highest level that they or one of their rooms has. */
  levels(): Map<PersonId, TrustLevel> {
    const levels = new Map<PersonId, TrustLevel>()
    for (const { id, level } of this.list()) {
      for (const person of this.#contacts.rooms.get(id)?.state.members ?? [id])
        if (this.#contacts.isPeer(person) && levels.get(person) !== "act") levels.set(person, level)
    }
    return levels
  }

  set(id: Hash, level: TrustLevel | undefined): void {
    if (level) writeJson(this.#fileOf(id), { act: level === "act", ties: this.#tiesTo(id) })
    else rmSync(this.#fileOf(id), { force: true })
  }

  /** Binds each trust file from 0.1.0 to the current relationship, or deletes it if there is none. */
  tieDown(): void {
    for (const { id } of this.#files().filter(({ ties }) => !ties))
      this.set(id, this.#tiesTo(id).length > 0 ? "act" : undefined)
  }

  /** A damaged file trusts nobody. */
  #files(): ({ id: Hash } & z.infer<typeof TrustFile>)[] {
    return jsonFilesIn(this.#folder).flatMap((name) => {
      const file = readJson(join(this.#folder, name), TrustFile, undefined)
      return file ? { id: name.replace(".json", ""), ...file } : []
    })
  }

  #tiesTo(id: Hash): string[] {
    const { me } = this.#contacts
    const teams = this.#contacts.joinedRooms().filter(({ state }) => state.team)
    const stay = ({ id: room, state }: RoomLog, ...people: PersonId[]): string =>
      [room, ...people.map((person) => state.stays.get(person)?.length)].join(" ")
    const peer = this.#contacts.isPeer(id) && this.#contacts.get(id)
    if (!peer) return teams.filter((team) => team.id === id).map((team) => stay(team, me.id))
    const shared = teams.filter(({ state }) => state.members.has(id))
    return [...livePairings(me, peer), ...shared.map((team) => stay(team, me.id, id))]
  }

  #fileOf(id: Hash): string {
    return join(this.#folder, `${id}.json`)
  }
}
