/** What one member can do to a relay with valid requests. */
import assert from "node:assert/strict"
import { randomBytes } from "node:crypto"
import {
  entryHash,
  KIB,
  type LogTail,
  MAX_UNREAD_MESSAGES,
  personRules,
  randomId,
  SLICE_CHUNK_BYTES,
  signEntry,
} from "@crosstalk/protocol"
import { type Flooder, type FloodSocket, LARGEST_BODY, sessionReport } from "@crosstalk/test/flooder"

/** One step of a loop. The loops run side by side, each as fast as the relay answers it. */
type Step = () => Promise<unknown>

export interface Scale {
  sockets: number
  /** Envelopes of 200 deliveries each. */
  unreadEnvelopes: number
}

/** Prepares, and returns the loops. */
type Abuse = (flooder: Flooder, scale: Scale) => Promise<Step[]>

const times = (count: number, step: Step): Step[] => Array<Step>(count).fill(step)

async function store(socket: FloodSocket, envelope: object): Promise<void> {
  assert((await socket.request("send", envelope)).result, "The abuser's mail was not stored.")
}

async function withUnread(flooder: Flooder, { unreadEnvelopes }: Scale): Promise<FloodSocket> {
  const socket = await flooder.login()
  for (let count = 0; count < unreadEnvelopes; count++) await store(socket, flooder.envelope("x"))
  return socket
}

export const ABUSES: Record<string, Abuse> = {
  async "250 sockets fetch 1 MiB and never read"(flooder, { sockets }) {
    await store(await flooder.login(), flooder.envelope(LARGEST_BODY, [{}]))
    return (await flooder.logins(sockets)).flatMap((each) =>
      times(20, () => {
        each.socket.pause()
        return each.request("mail.fetch", { all: true, after: 0 })
      }),
    )
  },

  async "200 sessions are offered 1 MiB again and again, and never read"(flooder, { sockets }) {
    const reports = Array.from({ length: Math.min(sockets, 200) }, () => sessionReport())
    for (const report of reports) {
      const session = await flooder.login()
      await session.request("session.report", report)
      session.socket.pause()
    }
    const routes = reports.map(({ name }) => ({ anchor: "name" as const, session: name }))
    const sender = await flooder.login()
    return times(4, () => sender.request("send", flooder.envelope(LARGEST_BODY, routes)))
  },

  async "250 sockets leave a frame of 1 MiB unfinished"(flooder, { sockets }) {
    return times(sockets, async () => {
      const member = await flooder.login()
      member.socket.send(LARGEST_BODY, { fin: false })
      await member.closed
    })
  },

  async "250 sockets send small requests, 100 at a time"(flooder, { sockets }) {
    return (await flooder.logins(sockets)).flatMap((each) =>
      times(100, () => each.request("mail.mark", { deliveries: [`${randomId()}.0`], status: "read" })),
    )
  },

  async "10,000 unread, then session.report"(flooder, scale) {
    const [socket, report] = [await withUnread(flooder, scale), sessionReport()]
    return times(4, () => socket.request("session.report", report))
  },

  async "10,000 unread, then mail.count of them all, and more mail"(flooder, scale) {
    const socket = await withUnread(flooder, scale)
    const apart = Array.from({ length: MAX_UNREAD_MESSAGES }, () => `${randomId()}.0`)
    return [() => socket.request("mail.count", { apart }), () => socket.request("send", flooder.envelope("x", [{}]))]
  },

  async "sessions open and close"(flooder) {
    return times(16, async () => {
      const session = await flooder.login()
      await session.request("session.report", sessionReport({ card: "x".repeat(8 * KIB) }))
      session.socket.close(1000)
    })
  },

  async "approval requests of 32 KiB"(flooder) {
    const socket = await flooder.login()
    return times(16, () => socket.request("approval.ask", { id: randomId(), request: "x".repeat(32 * KIB) }))
  },

  async "slices of 256 KiB"(flooder) {
    const [socket, data] = [await flooder.login(), randomBytes(SLICE_CHUNK_BYTES)]
    return times(16, () => socket.request("slice.put", { message: randomId(), slice: 0, chunk: 0, data }))
  },

  async "presence grants, which each peer then fetches"(flooder) {
    const socket = await flooder.login()
    const grants = () => flooder.parts.contacts.peers().map(({ id }) => ({ peer: id, version: "1", grant: randomId() }))
    return times(4, () => socket.request("presence.grant", { grants: grants() }))
  },

  async "a growing log, fetched whole each time"(flooder) {
    const [socket, { self, device }] = [await flooder.login(), flooder.parts.contacts]
    const { people } = (await socket.request("contacts", { have: {} })).result
    let head: string = people.find(({ id }: LogTail) => id === self).tips[0]
    const append = async (): Promise<void> => {
      // It expires at once, so the limit on open links does not end the loop.
      const link = { op: "link" as const, key: randomBytes(32).toString("base64url"), uses: 1, days: 1e-9 }
      const entry = await signEntry(personRules, [head], link, device.signing)
      const { result, refusal } = await socket.request("log.append", { entry })
      assert.notEqual(refusal?.code, "stale_head")
      if (result) head = entryHash(entry)
    }
    return [append, () => socket.request("contacts", { have: {} })]
  },

  async "250 guests poll a code"(flooder, { sockets }) {
    const guests = await Promise.all(Array.from({ length: sockets }, () => flooder.guest()))
    return guests.flatMap((guest) => times(4, () => guest.request("slot.exchange", { slot: 1, ticket: randomId() })))
  },
}
