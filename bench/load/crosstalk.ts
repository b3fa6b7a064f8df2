import { ENVELOPE_FORMAT, splitDeliveryId } from "@crosstalk/protocol"
import { sealToAll } from "../../packages/client/src/identity/sealing.ts"
import { uniqueText } from "../mail.ts"
import { bareSession } from "./bare-session.ts"
import type { Crowd } from "./crowd.ts"
import { partnerOf, type Server } from "./server.ts"

/** One for each sender, sealed to their partner. Every server is given the same ones, and none looks inside. */
export function sealedBodies(crowd: Crowd, bytes: number): Promise<string[]> {
  return Promise.all(
    crowd.members.map(async (_, from) => {
      const keys = [crowd.member(partnerOf(from)).parts.contacts.me.state.mailKey.publicKey]
      const overhead = (await sealToAll("", keys)).length
      return sealToAll(uniqueText(Math.floor(((bytes - overhead) * 3) / 4)), keys)
    }),
  )
}

export async function connectCrowd(crowd: Crowd): Promise<Server> {
  const sessions = await Promise.all(crowd.members.map((member) => bareSession(member, true)))
  const addresses = crowd.members.map((_, from) => {
    const { id, state } = crowd.member(partnerOf(from)).parts.contacts.me
    return [{ person: id, mailKey: state.mailKey.publicKey, route: {} }]
  })
  const marks = new Set<Promise<unknown>>()
  const server: Server = {
    name: crowd.database,
    pids: crowd.pids,
    async send(from, id, body) {
      const to = addresses[from] ?? []
      return sessions[from]?.request("send", { v: ENVELOPE_FORMAT, id, kind: "message", intent: "fyi", to, body })
    },
    onArrival() {},
    settled: () => Promise.all(marks),
    async close() {
      await Promise.all(sessions.map((session) => session.close()))
    },
  }
  for (const [index, session] of sessions.entries()) {
    session.on("event", (event) => {
      if (event.event !== "offer") return
      const deliveries = event.mail.map(({ delivery }) => delivery)
      const mark: Promise<unknown> = session
        .request("mail.mark", { deliveries, status: "read" })
        .then(() => marks.delete(mark))
      marks.add(mark)
      for (const { delivery, body } of event.mail) server.onArrival(index, splitDeliveryId(delivery).message, body)
    })
  }
  return server
}
