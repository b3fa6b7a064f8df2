import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import { parseLink } from "@crosstalk/protocol"
import { stop } from "@crosstalk/test/machine"
import { idIn } from "@crosstalk/test/mcp"
import type { Connection } from "../packages/client/src/connection/connection.ts"
import type { Lab } from "./lab.ts"
import { bareSession } from "./load/bare-session.ts"
import { asMember, Crowd } from "./load/crowd.ts"
import { awaitReceipt, nextNotice, textsIn, uniqueText } from "./mail.ts"
import type { Figure } from "./measure.ts"
import { medians, sample, timed } from "./samples.ts"
import { SESSION_ENV } from "./stage.ts"

/** What one person is taken to have, as a rule. */
const USUAL = { peers: 10, sessions: 3, logEntries: 30 }

/** Making so many ties at once makes a person a heavy user, whose queries give way to others' until this has passed. */
const REST_MS = 20_000

type Round = Record<string, number>

interface Subject {
  overMcp(): Promise<Round>
  connecting(): Promise<Round>
  close(): Promise<unknown>
}

/** Times one person on a full relay, with `scale` times the usual ties, in turns with a usual person on an empty one. */
export async function compareGrowth(
  lab: Lab,
  full: Crowd,
  { stored, scale, quick }: { stored: number; scale: number; quick: boolean },
): Promise<Figure[]> {
  const empty = await Crowd.gather(lab, full.database, USUAL.peers + 1)
  const subjects = [await subjectIn(empty, 1), await subjectIn(full, scale)] as const
  await pause(quick ? 0 : REST_MS)
  const figures: Figure[] = []
  for (const [way, count] of [
    ["overMcp", 200],
    ["connecting", 20],
  ] as const) {
    const pairs = await sample(
      quick ? 1 : count,
      async () => [await subjects[0][way](), await subjects[1][way]()] as const,
    )
    const small = medians(
      pairs.map(([round]) => round),
      "empty relay",
    )
    const large = medians(
      pairs.map(([, round]) => round),
      `${stored.toLocaleString("en")} stored and ${scale}× the ties`,
    )
    for (const [index, step] of Object.keys(pairs[0]?.[0] ?? {}).entries()) {
      const [before, after] = [small[index] as Figure, large[index] as Figure]
      figures.push(before, after, {
        name: `${step}, growth`,
        value: after.value / before.value,
        unit: "×",
      })
    }
  }
  await Promise.all(subjects.map((subject) => subject.close()))
  await empty.disperse()
  return figures
}

async function subjectIn(crowd: Crowd, scale: number): Promise<Subject> {
  const [paul, marie] = [crowd.member(0), crowd.member(1)]
  await addTies(crowd, scale)
  for (const member of [paul, marie])
    await asMember(member, (account) => account.attention.setBudgets({ notices: "off", exchanges: "off" }))
  const others: Connection[] = []
  while (others.length < USUAL.sessions * scale - 1) others.push(await bareSession(paul, false))
  const [own, peer] = [
    await paul.machine.session({ env: SESSION_ENV }),
    await marie.machine.session({ env: SESSION_ENV }),
  ]
  await Promise.all([own.use("peers"), peer.use("peers")])

  return {
    async overMcp() {
      const [question, answer] = [uniqueText(100), uniqueText(100)]
      const noticed = nextNotice(peer)
      const [send, sent] = await timed(() => own.use("send", { to: "person1", text: question }))
      await noticed
      assert.deepEqual(textsIn(await peer.use("read")), [question])
      await awaitReceipt(own, idIn(sent))
      const [, replied] = await Promise.all([nextNotice(own), peer.use("send", { to: "person0", text: answer })])
      const [read, result] = await timed(() => own.use("read"))
      assert.deepEqual(textsIn(result), [answer])
      await awaitReceipt(peer, idIn(replied))
      return { "MCP send": send, "MCP read": read }
    },
    async connecting() {
      const [connect] = await asMember(paul, (account) => timed(() => account.refresh()))
      const [command] = await timed(() => paul.machine.json("read"))
      return { "Connect, log in and sync": connect, "crosstalk read, spawn to exit": command }
    },
    close: () => Promise.all([stop(own.process), stop(peer.process), ...others.map((other) => other.close())]),
  }
}

/** Gives the first member their peers, and fills the rest of their log with links. */
async function addTies(crowd: Crowd, scale: number): Promise<void> {
  const newcomers = crowd.members.slice(2, USUAL.peers * scale + 1)
  const { link } = await asMember(crowd.member(0), (account) => account.peers.invite({ uses: newcomers.length }))
  for (const member of newcomers)
    await asMember(member, (account) => account.peers.useLink(parseLink(link), async () => {}))
  await asMember(crowd.member(0), async (account, parts) => {
    await parts.connection.connect()
    while (parts.contacts.me.entries.length < USUAL.logEntries * scale)
      await account.peers.revokeLink((await account.peers.invite()).id)
  })
}
