import { expect, test } from "vitest"
import type { Host } from "../support/mcp.ts"
import { onEachDatabase } from "../support/relay.ts"

/** The two hooks that Claude Code fires for a typed command. Gives what its human is shown. */
async function type(session: Host, name: string, args = ""): Promise<string | undefined> {
  const prompt = `/crosstalk:${name} ${args}`
  expect(await session.hook("UserPromptSubmit", { prompt })).toEqual({})
  return (await session.hook("UserPromptExpansion", { prompt, command_name: `crosstalk:${name}`, command_args: args }))
    .reason
}

onEachDatabase((newRelay) => {
  test("two people pair by a code, and the one who waits is told", async () => {
    const { marie, ana } = await (await newRelay()).paired("paul", "marie", "ana")
    const [hers, theirs] = [await marie.session(), await ana.session()]
    hers.human = theirs.human = "accept"

    const code = /pair (\S+)/.exec((await type(hers, "pair")) ?? "")?.[1]
    expect(await type(theirs, "pair", code)).toBe("You are paired with marie.")
    await expect.poll(async () => (await hers.hook("FileChanged")).systemMessage).toContain("You are paired with ana.")
  })

  test("without a yes in the dialog, a command gives no consent", async () => {
    const { paul, marie, ana } = await (await newRelay()).paired("paul", "marie", "ana")
    await paul.account.rooms.create("beta", false)
    await paul.account.rooms.invite("beta", "marie")
    const session = await marie.session()
    expect(await type(session, "mute", "paul 2 hours")).toMatch(/Muted +paul until/)
    expect(await type(session, "focus")).toMatch(/Focus +on/)

    const link = await ana.invite()
    const commands = {
      join: `"${link}"`,
      pair: "",
      invite: "",
      accept: "",
      mute: "Paul 1s",
      unmute: "paul",
      focus: "1s",
    }
    for (const [name, args] of Object.entries(commands))
      expect(await type(session, name, args), name).toContain("nothing was changed")
    expect(await marie.account.peers.links()).toEqual([])
    expect(await marie.account.rooms.list()).toMatchObject([{ pending: true }])
    expect(await type(session, "mute", "paul")).toMatch(/Muted +paul/)
    expect(await type(session, "peers")).not.toContain("ana")

    session.human = "accept"
    expect(await type(session, "accept")).toBe("You are in #beta.")
    expect(await type(session, "unmute", "paul")).toMatch(/Muted +nobody/)
    expect(await type(session, "invite", "--room beta --uses 3")).toContain("good for 3 uses")
    expect(await type(session, "invite", "--uses many")).toContain("Type: /crosstalk:invite")
  })

  test("someone else's command, or ours in the middle of a prompt, is left to the host", async () => {
    const { marie } = await (await newRelay()).paired("paul", "marie")
    const session = await marie.session()

    for (const command_name of ["focus", "other:focus", "crosstalk:register", "crosstalk:constructor"])
      expect(await session.hook("UserPromptExpansion", { command_name })).toEqual({})
    await session.hook("UserPromptSubmit", { prompt: "<task-notification>\n/crosstalk:focus" })
    expect(await type(session, "mute", "paul")).toMatch(/Focus +off/)
  })

  test("the human is told once of each long outage", async () => {
    const relay = await newRelay()
    const { marie } = await relay.paired("paul", "marie")
    const session = await marie.session({ timing: { outageMs: 50 } })
    const news = async (): Promise<string> => (await session.hook("FileChanged")).systemMessage ?? ""

    for (const _outage of [1, 2]) {
      await relay.stop()
      await expect.poll(news).toMatch(/^crosstalk: The relay has been away .* `crosstalk doctor` checks each part.$/)
      expect((await session.call("peers")).text).not.toContain("has been away")
      expect((await session.hook("Stop")).systemMessage).toContain("has been away")
      for (const _attempt of [1, 2]) await session.call("peers")
      await relay.start()
      await session.use("peers")
      expect(await news()).not.toContain("has been away")
    }
  })
})
