/** A made-up release 9.1.0. It has a real person's keys, and writes what this release does not know. */
import { randomId, sign } from "@crosstalk/protocol"
import { sealToAll } from "../../packages/client/src/identity/sealing.ts"
import type { Person } from "../support/person.ts"
import type { TestRelay } from "../support/relay.ts"

const release = "9.1.0"

export function signed({ parts }: Person, purpose, payload: object): Promise<string> {
  return sign(purpose, { release, ...payload }, parts.contacts.device.signing)
}

/** `clear` changes the header, inside and out. `inner` changes only what is signed. */
export async function envelope(from: Person, to: Person, { clear = {}, inner = {}, content = {} }) {
  const keyOf = ({ id }: Person) => from.parts.contacts.get(id).state.mailKey.publicKey
  const recipients = [{ person: to.id, mailKey: keyOf(to), route: {} }]
  const header = { v: 1, id: randomId(), kind: "message", intent: "question", to: recipients, ...clear }
  const message = { ...header, sender: from.id, head: from.parts.contacts.head, at: Date.now(), ...inner }
  const jws = await signed(from, "message", { ...message, content: { text: "from 9.1", origin: {}, ...content } })
  return { ...header, body: await sealToAll(jws, [keyOf(to), keyOf(from)]) }
}

export async function send(from: Person, to: Person, changes, outer = {}): Promise<string> {
  return (await from.parts.connection.request("send", { ...(await envelope(from, to, changes)), ...outer })).id
}

export function personEntry(person: Person, more = {}, signer = person): Promise<string> {
  const entry = { v: 1, prev: person.parts.contacts.head, at: Date.now(), change: { op: "set_avatar" } }
  return signed(signer, "person-entry", { ...entry, ...more })
}

export function roomEntry({ parts, id }: Person, more = {}, head = parts.contacts.head): Promise<string> {
  const change = { by: id, head, action: { op: "pin" } }
  const entry = { v: 1, prev: parts.contacts.rooms.all()[0].tips[0], at: Date.now(), change, release, ...more }
  return sign("room-entry", entry, parts.contacts.device.signing)
}

/** As a relay that knows the entry would store it. */
export async function store(relay: TestRelay, table: "people" | "rooms", log: string, entry: string): Promise<void> {
  await relay.query(
    `insert into log_entries (log, position, entry) select id, log_length, '${entry}' from ${table} where id = '${log}' returning 1`,
  )
  await relay.query(`update ${table} set log_length = log_length + 1 where id = '${log}' returning 1`)
}
