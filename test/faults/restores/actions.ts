import type { Account, Sent } from "@crosstalk/client"
import type { Parts } from "@crosstalk/client/parts"
import { hasDevice, type Outcome, outcomesOpenTo, type PersonLog, parseLink } from "@crosstalk/protocol"
import { type Dice, nth } from "../dice.ts"
import type { Record } from "./checker.ts"
import { type Device, type Team, yes } from "./team.ts"

export const ROOM = "beta"
const MAX_PEOPLE = 9
const MAX_DEVICES_EACH = 3

export interface Turn {
  team: Team
  device: Device
  account: Account
  parts: Parts
  roll: Dice
  record: Record
}

const pick = <Item>(roll: Dice, items: Item[]): Item | undefined => nth(items, roll(1_000_000))
const deviceOf = ({ parts }: Pick<Turn, "parts">): string => parts.contacts.device.signing.publicKey
/** Sorted, since ids are random and a seed should choose the same person each time. */
const handlesOf = (logs: PersonLog[]): string[] => logs.map(({ state }) => state.handle).sort()
const somePeer = ({ parts, roll }: Turn): string => pick(roll, handlesOf(parts.contacts.peers())) ?? "nobody"
const anyAddress = (turn: Turn): string => (turn.roll(3) === 0 ? `#${ROOM}` : somePeer(turn))

/** Notes what the relay acknowledged, and which devices the sender then knew to be removed. */
async function note(
  { device, account, parts, record }: Turn,
  sent: Sent,
  answers?: [string, Outcome],
): Promise<boolean> {
  if (sent.status !== "stored") return false
  const { message } = await account.messages.get(sent.id)
  // The outcome of a leaver's handoff goes to nobody but its writer.
  const to = message.to.map(({ person }) => person).filter((person) => person !== account.id)
  const removed = [account.id, ...to].flatMap((person) => {
    const { state } = parts.contacts.get(person)
    return [...state.devices.keys()].filter((id) => !hasDevice(state, id))
  })
  record.sent.push({ id: sent.id, by: device.home, to, removed, losses: record.losses })
  if (answers) record.outcomes.push({ item: answers[0], outcome: answers[1], by: device.home, losses: record.losses })
  return true
}

export async function read({ account, parts, record }: Pick<Turn, "account" | "parts" | "record">): Promise<boolean> {
  const shown = []
  for await (const { delivery, message } of account.messages.unread(true)) {
    shown.push(delivery)
    record.read.push({ id: message.id, person: account.id, device: deviceOf({ parts }) })
  }
  await account.messages.markRead(shown)
  return shown.length > 0
}

async function answer(turn: Turn): Promise<unknown> {
  const { account, roll } = turn
  const open = pick(roll, await account.messages.open())
  if (!open?.item) return
  const possible = outcomesOpenTo(account.id, open.message, open.item)
  // Senders seldom withdraw, or few items would get further.
  const outcome = pick(
    roll,
    possible.filter((each) => each !== "withdraw" || roll(4) === 0),
  )
  if (!outcome) return
  const messageId = open.message.id
  const sent = await account.messages.answer({ messageId, outcome, text: outcome, noDiff: true, consent: yes })
  // Answering marks it read.
  if (!open.own) turn.record.read.push({ id: messageId, person: account.id, device: deviceOf(turn) })
  // One member's decline leaves a room's handoff open.
  return note(turn, sent, open.room && outcome === "decline" ? undefined : [messageId, outcome])
}

/** A person's first device is never removed, so that mutual removals leave them one. */
async function removeDevice({ account, device, roll, record }: Turn): Promise<unknown> {
  const target = pick(
    roll,
    (await account.devices.list()).filter(({ name, current }) => name.startsWith("extra") && !current),
  )
  if (!target) return
  await account.devices.remove(target.name, yes)
  return record.removals.push({ what: "device", id: target.id, by: device.home })
}

async function removePerson({ account, team, device, parts, roll, record }: Turn): Promise<unknown> {
  const handle = pick(roll, handlesOf(parts.contacts.peers()))
  const target = parts.contacts.peers().find(({ state }) => state.handle === handle)
  if (!target || team.handles.indexOf(target.state.handle) < 5) return
  await account.admin.remove(target.state.handle, yes)
  return record.removals.push({ what: "person", id: target.id, by: device.home })
}

async function pairWithAnother({ account, team, roll, device }: Turn): Promise<unknown> {
  const other = pick(
    roll,
    team.devices.filter(({ handle }) => handle !== device.handle),
  )
  const { link } = await account.peers.invite()
  return other?.use((theirs) => theirs.peers.useLink(parseLink(link), yes))
}

async function changeRoom(turn: Turn): Promise<unknown> {
  const { account, roll } = turn
  const room = (await account.rooms.list())[0]
  if (!room) return
  if (room.pending) return roll(5) === 0 ? account.rooms.decline(ROOM) : account.rooms.accept(ROOM, yes)
  const peers = handlesOf(turn.parts.contacts.peers())
  const outsider = pick(
    roll,
    peers.filter((handle) => ![...room.members, ...room.invited].includes(handle)),
  )
  if (outsider) return account.rooms.invite(ROOM, outsider)
  if (room.members.length < 4) return
  // Its admin stays, so that the room outlives the run.
  return room.admin === account.handle
    ? account.rooms.remove(ROOM, pick(roll, room.members))
    : account.rooms.leave(ROOM)
}

/** Each with its weight. One that finds nothing to do gives nothing. */
export const ACTIONS: [name: string, weight: number, act: (turn: Turn) => Promise<unknown>][] = [
  ["send", 6, async (turn) => note(turn, await turn.account.messages.send({ to: anyAddress(turn), text: "hello" }))],
  [
    "ask",
    2,
    async (turn) => {
      const waiting = { timeoutSeconds: 0, over: new AbortController().signal }
      return note(turn, (await turn.account.messages.ask({ to: somePeer(turn), text: "why?" }, waiting)).sent)
    },
  ],
  [
    "hand off",
    3,
    async (turn) => note(turn, await turn.account.messages.handOff({ to: anyAddress(turn), text: "finish" })),
  ],
  ["answer", 6, answer],
  ["read", 4, read],
  ["change the room", 6, changeRoom],
  [
    "link a device",
    2,
    async ({ account, team, device }) => (await account.devices.list()).length < MAX_DEVICES_EACH && team.link(device),
  ],
  ["remove a device", 2, removeDevice],
  ["pair", 3, pairWithAnother],
  ["invite", 2, ({ account }) => account.peers.invite()],
  ["unpair", 1, (turn) => turn.account.peers.unpair(somePeer(turn), yes)],
  [
    "admit someone",
    1,
    async ({ account, team }) => team.handles.length < MAX_PEOPLE && team.admit((await account.peers.invite()).link),
  ],
  ["remove someone", 1, removePerson],
]
