import {
  badInput,
  entryHash,
  handleFrom,
  isRefused,
  objectionTo,
  type PersonLog,
  personRules,
  type RoomLog,
  signEntry,
  slug,
} from "@crosstalk/protocol"
import type { ServedPackage } from "../base/installer.ts"
import { fellowBots } from "../identity/addresses.ts"
import type { Contacts } from "../identity/contacts.ts"
import { newMailKey } from "../identity/mail-keys.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { findJoinedRoom, roomAddress } from "../identity/room-names.ts"
import { changeRoom, signInto } from "../rooms/rooms.ts"
import { botKeys, formatToken, newSeed } from "./token.ts"

export interface BotView {
  name: string
  room: string
  madeBy: string
}

export interface NewBot extends BotView {
  /** Nothing keeps a copy. */
  token: string
  relay: string
  served: ServedPackage
}

export async function createBot(
  parts: Pick<IdentityParts, "connection" | "contacts" | "presenceKeys">,
  typed: { name: string; room: string },
): Promise<NewBot> {
  const { connection, contacts } = parts
  const { relay: relayId, publicUrl: relay, release, installer } = await connection.connect()
  const handle = handleFrom(typed.name)
  if (!handle) throw badInput('A bot\'s name needs Latin letters or digits, other than "me".')
  const { id: room } = findJoinedRoom(contacts, typed.room)
  const current = (): RoomLog => contacts.rooms.get(room) as RoomLog

  const seed = newSeed()
  const { signing, box } = botKeys(seed)
  const device = { id: signing.publicKey, boxKey: box.publicKey, name: "token" }
  const creation = { handle, name: `${handle}[bot]`, device, mailKey: await newMailKey([device]) }
  const entry = await signEntry(
    personRules,
    [],
    { op: "create", ...creation, bot: { room, maker: contacts.self } },
    signing,
  )
  const action = { op: "add_bot", bot: entryHash(entry) } as const

  const objection = objectionTo(current().state, contacts.self, action)
  if (objection) throw badInput(`${roomAddress(contacts, room)} was not changed. ${objection}`)
  await contacts
    .untilCurrent(() => signInto(parts, room, current().tips, action, entry))
    .catch((error: unknown) => {
      throw isRefused(error, "handle_taken") ? badInput(`A person or a bot is already called ${handle}.`) : error
    })
  await contacts.sync()
  const bot = contacts.sealable(action.bot)
  await parts.presenceKeys.introduceTo(bot, [...current().state.members])
  const token = formatToken({ seed, bot: bot.id, relayId, relay })
  return { ...viewOf(contacts, bot), token, relay, served: { release, installer } }
}

export function listBots({ contacts }: Pick<IdentityParts, "contacts">): BotView[] {
  return fellowBots(contacts).map((bot) => viewOf(contacts, bot))
}

export async function removeBot(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typed: string,
): Promise<BotView> {
  const { contacts } = parts
  const bots = fellowBots(contacts)
  const bot = bots.find(({ state }) => state.handle === slug(typed.replace(/\[bot\]/i, "")))
  if (!bot?.state.bot) {
    const known = bots.map(({ state }) => state.handle).join(", ")
    throw badInput(`No bot of that name is in your rooms. They have: ${known || "none"}.`)
  }
  await changeRoom(parts, bot.state.bot.room, { op: "remove_bot", bot: bot.id })
  return viewOf(contacts, bot)
}

function viewOf(contacts: Contacts, { state: { handle, bot } }: PersonLog): BotView {
  return { name: handle, room: roomAddress(contacts, bot?.room ?? ""), madeBy: contacts.handleOf(bot?.maker ?? "") }
}
