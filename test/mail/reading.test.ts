import { MAX_TOOL_RESULT_CHARS } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { onEachDatabase } from "../support/relay.ts"
import { repository } from "../support/scratch.ts"

const times = <Value>(count: number, make: (index: number) => Promise<Value>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)))

onEachDatabase((newRelay) => {
  test("sixty notes and three questions make one short catch-up, open items first", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const anas = await ana.session({ folder: repository("api") })
    await times(60, (index) =>
      anas.use("send", {
        to: "ben",
        text: `Note ${index}: the nightly build for the payments service finished without errors.`,
      }),
    )
    await times(3, (index) => anas.use("ask", { to: "ben", text: `Question ${index}?\nWith its details.` }))

    const read = await (await ben.session()).use("read")
    expect(read.length).toBeLessThan(8000)
    expect(read.match(/With its details|Note \d+/g)).toEqual([
      ...Array(3).fill("With its details"),
      ...Array(60).fill(expect.stringMatching(/^Note/)),
    ])
    expect(read).toMatch(/0 unread\]$/)
  })

  test("a catch-up folds what is moot, and owns up to what it only skimmed", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const anas = await ana.session()
    const { account } = ana.again(repository("api"))
    const old = await account.messages.decide({ text: "Use MySQL", tell: "ben" })
    await account.messages.decide({ text: "Use PostgreSQL", supersedes: old.id, tell: "ben" })
    await anas.use("answer", {
      message_id: idIn(await anas.use("ask", { to: "ben", text: "Is it down?" })),
      outcome: "withdraw",
    })
    const { id } = await ana.send("ben", "Headline\nid=0000000000000000 small print")
    await times(25, (index) => ana.send("ben", `note ${index}`))
    await ana.send("ben", "Stop\nthe deploy", { intent: "blocking" })

    const bens = await ben.session()
    const read = await bens.use("read")
    expect(read).toMatch(
      new RegExp(
        `Stop\\nthe deploy.*Use PostgreSQL.*id=${id} \\[\\+\\] Headline\\n.*replaced by a later decision: id=${old.id}.*0 unread`,
        "s",
      ),
    )
    expect(read).not.toMatch(/MySQL|Is it down|small print/)
    await expect.poll(() => anas.use("read", { sent: true, message_id: id })).toContain("only in outline")
    expect(await bens.use("read", { message_id: id })).toContain("small print")
  })

  test("500 unread are paged, open items first, and each is shown once", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await times(500, (index) => ana.send("ben", `note-${index} ${"x".repeat(200)}`))
    await (await ana.session()).use("ask", { to: "ben", text: "the newest" })
    const bens = await ben.session()
    const pages = [await bens.use("read")]
    while (pages.at(-1).includes("More is waiting")) pages.push(await bens.use("read"))

    expect(pages.length).toBeGreaterThan(2)
    expect(Math.max(...pages.map(({ length }) => length))).toBeLessThanOrEqual(MAX_TOOL_RESULT_CHARS)
    expect(pages[0]).toMatch(/the newest.*note-/s)
    const notes = pages.join().match(/note-\d+/g)
    expect([notes.length, new Set(notes).size]).toEqual([500, 500])
  })

  test("a thread shows both sides in order, by name or by any id in it", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const first = await ana.send("ben", "t1")
    await ana.send("ben", "n1", { thread: "Release Plan" })
    const second = await ben.send("ana", "t2", { replyTo: first.id })
    await ana.send("ben", "t3", { replyTo: second.id })
    await ben.send("ana", "n2", { thread: "release plan" })
    const bens = await ben.session()
    const texts = async (thread: string) => (await bens.use("read", { thread })).match(/^[tn]\d$/gm)
    expect(await texts(second.id)).toEqual(["t1", "t2", "t3"])
    expect(await texts(" RELEASE plan")).toEqual(["n1", "n2"])
  })

  test("a search goes newest first, says how far it looked, continues, and consumes nothing", async () => {
    const { ana, ben, eve } = await (await newRelay()).paired("ana", "ben", "eve")
    await ana.send("eve", "café menu for Eve")
    for (let index = 0; index < 25; index++)
      await (index % 2 ? ana.send("ben", `Lunch\nCafé MENU ${index}`) : ben.send("ana", `menu of the cafe ${index}`))
    await ana.send("ben", "menu alone")

    const bens = await ben.session()
    const first = await bens.use("read", { search: "cafe  menu" })
    expect(first).toMatch(/Found 20 in 21 messages, back to \d{4}-/)
    const second = await bens.use("read", { search: "cafe menu", offset: Number(/offset=(\d+)/.exec(first)?.[1]) })
    expect(second).toMatch(/nothing earlier.*13 unread/s)
    expect((first + second).match(/(?<=(MENU|cafe) )\d+/g)?.map(Number)).toEqual(
      Array.from({ length: 25 }, (_, index) => 24 - index),
    )
    expect(await eve.readTexts()).toHaveLength(1)
  })
})
