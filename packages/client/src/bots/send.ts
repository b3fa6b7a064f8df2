/** A bot has no home. It fetches and verifies its room's logs at each send, and never queues. */
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import {
  badInput,
  type Envelope,
  type Intent,
  isRefused,
  MAX_LABEL_CHARS,
  messageId,
  type PersonLog,
  type PresenceGrant,
  Refused,
  type RoomLog,
  splitAddress,
} from "@crosstalk/protocol"
import { ciBranch } from "../base/settings.ts"
import { Connection } from "../connection/connection.ts"
import { tryGit } from "../git/git.ts"
import { buildSlices } from "../git/slices.ts"
import { type Place, Workspace } from "../git/workspace.ts"
import { addressesIn, findAmong } from "../identity/addresses.ts"
import { blind } from "../identity/blind.ts"
import { Contacts } from "../identity/contacts.ts"
import { emailIn, whoCommitsAs } from "../identity/emails.ts"
import { PresenceKeys } from "../identity/presence-keys.ts"
import { called, isRoomAddress } from "../identity/room-names.ts"
import { type Draft, requireText } from "../messages/draft.ts"
import { seal } from "../messages/seal.ts"
import { type Sent, vet } from "../messages/submit.ts"
import { sealSlice, uploadSlices } from "../messages/transfer.ts"
import { UnsavedLogFiles } from "../store/contact-files.ts"
import { botKeys, parseToken } from "./token.ts"

type BotDraft = Draft & { folder: string; intent?: Intent }
type GrantOf = (person: PersonLog) => Promise<PresenceGrant | undefined>

const UNKNOWN_TOKEN =
  "The relay does not know this token. If it was restored from a backup, that mends itself when a member of the room connects."

export async function sendAsBot(pastedToken: string, draft: BotDraft): Promise<Sent> {
  const { seed, bot, relay, relayId } = parseToken(pastedToken)
  requireText(draft.text, "the text")
  const keys = botKeys(seed)
  // It gets only what the relay holds too.
  const cache = mkdtempSync(join(tmpdir(), "crosstalk-bot-"))
  const connection = new Connection({
    membership: () => ({ relay, relayId, person: bot, epoch: "" }),
    logIn: (socket) =>
      socket.login(keys.signing).catch((error: unknown) => {
        throw isRefused(error, "unknown_device") ? badInput(UNKNOWN_TOKEN) : error
      }),
  })
  try {
    await connection.connect()
    const contacts = new Contacts(cache, bot, keys, connection, async () => {}, UnsavedLogFiles)
    await contacts.sync()
    return await post(connection, contacts, cache, draft)
  } finally {
    await connection.close()
    rmSync(cache, { recursive: true, force: true })
  }
}

async function post(connection: Connection, contacts: Contacts, home: string, draft: BotDraft): Promise<Sent> {
  const { text, thread, topic, folder, intent = "fyi" } = draft
  const { bot } = contacts.get(contacts.self)?.state ?? {}
  const room = bot && contacts.rooms.get(bot.room)
  if (room?.state.bots.get(contacts.self)?.ended !== false) throw new Refused({ code: "bot_ended" })
  const presenceKeys = new PresenceKeys(contacts, connection, () => [])
  const grantOf: GrantOf = async ({ id }) => (await presenceKeys.of(id)) ?? presenceKeys.of(id, bot?.maker)
  const { people, address, withheld } = await destinationOf(contacts, room, draft.to, grantOf)

  const content = { text, thread: thread?.trim() || undefined, topic }
  const attachments = await buildSlices(folder, draft.slices)
  await vet({ home }, content, attachments)
  const sealed = attachments.map(sealSlice)
  const slices = sealed.length > 0 ? sealed.map(({ slice }) => slice) : undefined
  const origin = await placeInCi(folder)
  const id = messageId()
  const routeTo = async (person: PersonLog) => {
    const salt = (await grantOf(person))?.salt
    return { person: person.id, route: salt ? blind(salt, origin) : {} }
  }
  const to = await Promise.all(people.map(routeTo))
  const envelope = (): Promise<Envelope> =>
    seal(contacts, {
      ...{ id, at: contacts.relayTime().getTime(), kind: "message", intent, to },
      sliceChunks: slices && sealed.map((each) => each.sealed.chunkCount),
      room: { id: room.id },
      content: { ...content, origin, slices },
    })

  await uploadSlices(
    connection,
    id,
    sealed.map((each) => each.sealed),
  )
  const { recipients, lowered = false } = await connection.request("send", await envelope()).catch(async (error) => {
    if (!isRefused(error, "stale_key", "not_member")) throw error
    await contacts.sync()
    return connection.request("send", await envelope())
  })
  const missed = recipients.filter(({ status }) => status === "refused").map(({ person }) => contacts.handleOf(person))
  return {
    ...{ id, to: address, withheld, source: undefined, lacksCode: false },
    ...{ status: "stored", landing: undefined, lowered, reached: recipients.length - missed.length, missed },
    slices: sealed.map(({ slice: { key, hash, ...described } }) => described),
  }
}

async function destinationOf(
  contacts: Contacts,
  room: RoomLog,
  typed: string,
  grantOf: GrantOf,
): Promise<{ people: PersonLog[]; address: string; withheld: string[] }> {
  const address = `#${room.state.name}`
  const ids = [...room.state.members].filter((id) => !contacts.isBarred(id))
  const members = ids.flatMap((id) => contacts.get(id) ?? [])
  if (isRoomAddress(typed)) {
    if (called(typed, [room]).length === 0)
      throw new Refused({ code: "unknown_room", among: "joined", known: [address] })
    const withheld = ids.filter((id) => !contacts.canSealTo(id)).map((id) => contacts.handleOf(id))
    return { people: members.filter(({ id }) => contacts.canSealTo(id)), address, withheld }
  }
  const find = async (one: string): Promise<PersonLog> => {
    const { person, session } = splitAddress(one)
    if (session) throw badInput("Not sent: a bot cannot name a session. Its repository and branch choose one.")
    const email = emailIn(person)
    return email ? whoCommitsAs(email, members, grantOf) : findAmong(contacts, person, ids, [address])
  }
  const people = [...new Set(await Promise.all(addressesIn(contacts, typed).map(find)))]
  return { people, address: people.map(({ state }) => state.handle).join(), withheld: [] }
}

/** CI checks out a bare commit, or a branch of its own making. So its word comes first, then the one branch at HEAD. */
async function placeInCi(folder: string): Promise<Place> {
  const { repo, branch } = await new Workspace(folder).place()
  return { repo, branch: repo && (ciBranch() ?? branch ?? (await branchAtHead(folder)))?.slice(0, MAX_LABEL_CHARS) }
}

async function branchAtHead(folder: string): Promise<string | undefined> {
  const refs = await tryGit(folder, ["for-each-ref", "--points-at=HEAD", "--format=%(refname)"])
  const names = new Set(refs?.match(/(?<=^refs\/(?:heads|remotes\/[^/\n]+)\/)(?!HEAD$).+/gm))
  return names.size === 1 ? [...names][0] : undefined
}
