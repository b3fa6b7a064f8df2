import assert from "node:assert/strict"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import type { Session } from "@crosstalk/test/machine"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { until } from "@crosstalk/test/until"
import { nextNotice, textsIn, uniqueText } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import type { joinRoom, Member, openMember } from "../members.ts"
import { medians, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"
import { cpuMs } from "../usage.ts"

/** Each counts Paul, who posts. */
const SIZES = [5, 50, 200]
const TO_LAST_NOTICE = "MCP post to last notice"

export const rooms: Measure = {
  name: "rooms",
  linuxOnly: true,
  run: onEachDatabase(async (stage, quick) => {
    // The receivers run in this process, from their own release's source, which an installed package does not have.
    const source = join(stage.release.folder, "bench", "members.ts")
    if (!existsSync(source)) return []
    const own: { joinRoom: typeof joinRoom; openMember: typeof openMember } = await import(pathToFileURL(source).href)
    await stage.paul.json("room", "create", "all-hands")
    const { link } = await stage.paul.json<{ link: string }>("invite", "--room", "all-hands", "--uses", "200")
    const homes: string[] = []
    const figures: Figure[] = []
    for (const size of quick ? SIZES.slice(0, 1) : SIZES) {
      while (homes.length < size - 1) homes.push(await own.joinRoom(link, `Member ${homes.length + 1}`))
      const members: Member[] = []
      try {
        for (const home of homes) members.push(await own.openMember(home))
        figures.push(...(await timePosts(stage, members, quick ? 3 : 20)))
      } finally {
        await Promise.all(members.map((member) => member.close()))
      }
    }
    return figures
  }, "fresh"),
}

function timePosts(stage: Stage, members: Host[], count: number): Promise<Figure[]> {
  return stage.withSessions(async (paul) => {
    const size = `room of ${members.length + 1}`
    const first = await post(paul, members, stage.serverPids)
    return [
      { name: `A session's first post, ${size}`, value: first[TO_LAST_NOTICE], unit: "ms", samples: 1 },
      ...medians(await sample(count, () => post(paul, members, stage.serverPids)), size),
    ]
  })
}

async function post(paul: Session, members: Host[], serverPids: number[]) {
  const text = uniqueText(100)
  const cpuOfEach = (): number[] => [[paul.process.pid as number], serverPids].map(cpuMs)
  const [senderBefore = 0, relayBefore = 0] = cpuOfEach()
  const receiversBefore = process.cpuUsage()
  const noticed = Promise.all(members.map(nextNotice))
  const [[ms, notices], sent] = await Promise.all([timed(() => noticed), paul.use("send", { to: "#all-hands", text })])
  const { user, system } = process.cpuUsage(receiversBefore)
  const [sender = 0, relay = 0] = cpuOfEach()

  for (const notice of notices) assert.match(notice, /\b1 message from paul/)
  for (const member of members) assert.deepEqual(textsIn(await member.use("read")), [text])
  // A read is recorded after its result has gone out. Waiting for that keeps it out of the next sample.
  const allRead = async (): Promise<boolean> =>
    (await paul.use("read", { sent: true, message_id: idIn(sent) })).match(/: read\b/g)?.length === members.length
  assert(await until(allRead), "The post was never marked read by everyone.")
  return {
    [TO_LAST_NOTICE]: ms,
    "The sender's CPU": sender - senderBefore,
    "The relay's CPU": relay - relayBefore,
    "One receiver's CPU": (user + system) / 1000 / members.length,
  }
}
