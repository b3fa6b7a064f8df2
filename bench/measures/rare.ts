/** What people do now and then, in a team of two and in a large one. */
import assert from "node:assert/strict"
import { once } from "node:events"
import { dirname, join } from "node:path"
import { createInterface } from "node:readline"
import { BUILT, Machine, stop } from "@crosstalk/test/machine"
import { write } from "@crosstalk/test/project"
import { MIB, sourceCode } from "../code.ts"
import { uniqueText } from "../mail.ts"
import type { Figure, Measure } from "../measure.ts"
import { joinRoom } from "../members.ts"
import { medians, sample, timed } from "../samples.ts"

const TEAM_SIZES = [2, 50]
const LOG = "build.log"
const APPROVAL_HOOK = join(dirname(BUILT[1] ?? ""), "plugin", "approval.mjs")

type Round = Record<string, number>

export const rare: Measure = {
  name: "rare",
  async run(lab, quick) {
    const { paul, marie, close } = await lab.freshStage("embedded")
    await paul.json("room", "create", "team", "--team")
    const { link } = await paul.json<{ link: string }>("invite", "--room", "team", "--uses", "200")
    const outsider = await new Machine().join(await marie.invite(), "Li")
    const figures: Figure[] = []
    let members = 1
    for (const size of quick ? TEAM_SIZES.slice(0, 1) : TEAM_SIZES) {
      for (; members < size; members++) await joinRoom(link, `Member ${members}`)
      const rounds = await sample(quick ? 1 : 3, async () => ({
        ...(await asBot(paul)),
        ...(await approving(paul)),
        ...(await pairing(paul, outsider)),
        ...(await addingMachines(paul)),
        "crosstalk peers": (await timed(() => paul.json("peers")))[0],
      }))
      figures.push(...medians(rounds, `team of ${size}`))
    }
    await close()
    return figures
  },
}

/** As in a CI job: with no home folder, and so with no cached bytecode or logs. */
async function asBot(paul: Machine): Promise<Round> {
  const name = `ci-${uniqueText(6)}`
  const { token = "" } = await paul.json("bot", "create", name, "--room", "team")
  const job = new Machine()
  job.env = { ...job.env, CROSSTALK_TOKEN: token }
  write(job.cwd, { [LOG]: sourceCode(MIB) })
  const send = async (...flags: string[]): Promise<number> => {
    const [ms, { status }] = await timed(() => job.json("send", "room:team", "the build broke", ...flags))
    assert.equal(status, "stored")
    return ms
  }
  const round = { "A bot's send": await send(), "A bot's send with 1 MiB": await send("--file", LOG) }
  await paul.json("bot", "remove", name)
  return round
}

/** The approver's human says yes at once. */
async function approving(paul: Machine): Promise<Round> {
  const approver = await paul.session({ env: { CROSSTALK_SESSION_NAME: "desk" } })
  approver.human = "accept"
  await approver.use("peers")
  const hook = new Machine([process.execPath, APPROVAL_HOOK])
  hook.env = { ...paul.env, CROSSTALK_APPROVALS: "1", CROSSTALK_APPROVER: "desk", CLAUDE_CODE_ENTRYPOINT: "cli" }
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "npm test" } })
  const [ms, { stdout }] = await timed(() => hook.run([], { input }))
  assert.match(stdout, /"behavior":"allow"/)
  await stop(approver.process, "SIGTERM")
  return { "A permission prompt to its approval in another session": ms }
}

async function pairing(paul: Machine, outsider: Machine): Promise<Round> {
  const ms = await byCode(paul, ["pair"], (code) => outsider.json("pair", code))
  await paul.json("unpair", "li")
  return { "crosstalk pair, from typing the code until both end": ms }
}

async function addingMachines(paul: Machine): Promise<Round> {
  const [making, { phrase, relay = "" }] = await timed(() => paul.json("recovery"))
  const [recovered, linked] = [`a${uniqueText(6)}`, `b${uniqueText(6)}`]
  const [recovering, { stdout }] = await timed(() =>
    new Machine().run(["recover", "--relay", relay, "--name", recovered], { input: phrase }),
  )
  assert.match(stdout, /You are paul again/)
  const linking = await byCode(paul, ["device", "link"], (code) =>
    new Machine().json("device", "link", code, "--relay", relay, "--name", linked),
  )
  const [removing] = await timed(() => paul.json("device", "remove", recovered))
  await paul.json("device", "remove", linked)
  return {
    "crosstalk recovery": making,
    "crosstalk recover": recovering,
    "crosstalk device link, from typing the code until both end": linking,
    "crosstalk device remove": removing,
  }
}

async function byCode(offerer: Machine, command: string[], type: (code: string) => Promise<unknown>): Promise<number> {
  const offer = offerer.spawn(command)
  const exited = once(offer, "exit")
  const [code] = await once(createInterface(offer.stdout), "line")
  const [ms, [[status]]] = await timed(() => Promise.all([exited, type(code)]))
  assert.equal(status, 0)
  return ms
}
