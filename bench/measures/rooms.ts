import assert from "node:assert/strict"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { until } from "@crosstalk/test/until"
import { nextNotice, textsIn, uniqueText } from "../mail.ts"
import { currentOnly, type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { joinRoom, type Member, openMember } from "../members.ts"
import { percentile, sample, timed } from "../samples.ts"

/** Each counts Paul, who posts. */
const SIZES = [5, 50, 200]

export const rooms: Measure = {
  name: "rooms",
  run: onEachDatabase(
    currentOnly(async (stage, quick) => {
      await stage.paul.json("room", "create", "all-hands")
      const { link } = await stage.paul.json<{ link: string }>("invite", "--room", "all-hands", "--uses", "200")
      const homes: string[] = []
      const figures: Figure[] = []
      for (const size of quick ? SIZES.slice(0, 1) : SIZES) {
        while (homes.length < size - 1) homes.push(await joinRoom(link, `Member ${homes.length + 1}`))
        const times = await withMembers(homes, (members) =>
          stage.withSessions((paul) => sample(quick ? 3 : 20, () => postToNotices(paul, members))),
        )
        const name = `MCP post to last notice, room of ${size}, all receivers in one process`
        figures.push(percentile(name, 50, times))
      }
      return figures
    }),
    "fresh",
  ),
}

async function withMembers<Value>(homes: string[], work: (members: Member[]) => Promise<Value>): Promise<Value> {
  const members: Member[] = []
  try {
    for (const home of homes) members.push(await openMember(home))
    return await work(members)
  } finally {
    await Promise.all(members.map((member) => member.close()))
  }
}

async function postToNotices(paul: Host, members: Host[]): Promise<number> {
  const text = uniqueText(100)
  const noticed = Promise.all(members.map(nextNotice))
  const [[ms, notices], sent] = await Promise.all([timed(() => noticed), paul.use("send", { to: "#all-hands", text })])
  for (const notice of notices) assert.match(notice, /\b1 message from paul/)
  for (const member of members) assert.deepEqual(textsIn(await member.use("read")), [text])
  // A read is recorded after its result has gone out. Waiting for that keeps it out of the next sample.
  const allRead = async (): Promise<boolean> =>
    (await paul.use("read", { sent: true, message_id: idIn(sent) })).match(/: read\b/g)?.length === members.length
  assert(await until(allRead), "The post was never marked read by everyone.")
  return ms
}
