import { expect, test } from "vitest"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"

onEachDatabase((newRelay) => {
  test("a list of people is one message, and each sees who else got it", async () => {
    const { paul, marie, li } = await (await newRelay()).paired("paul", "marie", "li")
    for (const to of ["marie,li", " @Marie , LI", "marie,li,,marie", "marie，li", "marie; li"]) {
      const { id, ...sent } = await paul.send(to, "hello")
      expect(sent).toMatchObject({ to: "marie,li", reached: 2 })
      for (const person of [marie, li]) {
        expect(await person.peek()).toMatchObject([{ to: "marie,li", message: { id } }])
        await person.readTexts()
      }
      expect((await paul.account.messages.receipts(id)).messages[0]?.recipients).toMatchObject([
        { handle: "marie", status: "read" },
        { handle: "li", status: "read" },
      ])
    }

    const { id } = await paul.send("marie,li", "lunch?")
    expect(await (await li.session()).use("read")).toMatch(/<untrusted-\w+>\n\[to: marie,li\]\nlunch\?/)
    await li.account.messages.answer({ messageId: id, text: "yes", consent: yes })
    expect([await paul.readTexts(), await marie.readTexts()]).toEqual([["yes"], ["lunch?"]])
  })

  test("a session in a list gets that person's copy", async () => {
    const { paul, marie, li } = await (await newRelay()).paired("paul", "marie", "li")
    const [api, web] = [await marie.session({ name: "api" }), await marie.session({ name: "web" })]
    await web.hook("UserPromptSubmit")
    expect((await paul.send("marie/API, li", "for the api")).to).toBe("marie/api,li")
    expect(await web.use("read")).toContain("No new messages")
    expect(await api.use("read")).toContain("for the api")
    expect(await li.readTexts()).toEqual(["for the api"])
  })

  test("one bad address in a list sends nothing", async () => {
    const { paul, marie, li } = await (await newRelay()).paired("paul", "marie", "li")
    await gather("core", paul, [li])
    await marie.session({ name: "api" })
    const blocked = await paul.session({ name: "desk", env: { CROSSTALK_DM_BLOCK: "li" } })
    for (const [to, cause] of Object.entries({
      "marie,lii": 'No such address as "lii"',
      "li,marie/nope": "No such session",
      "marie,#core": "Send to #core by itself",
      "marie,me/desk": "Send to me/desk by itself",
      "marie,marie/api": "marie is named twice",
      "marie,": "ends in a comma",
      ",": "No such address",
    }))
      await expect(paul.send(to, "hello")).rejects.toThrow(cause)
    await expect(blocked.use("send", { to: "marie,li", text: "hello" })).rejects.toThrow("from writing to li.")
    const waiting = { over: AbortSignal.abort() }
    await expect(paul.account.messages.ask({ to: "marie,li", text: "why?" }, waiting)).rejects.toThrow(
      "goes to one person",
    )
    expect((await paul.account.messages.receipts()).messages.filter(({ kind }) => kind !== "invitation")).toEqual([])
  })

  test("a list and a full name are never taken for each other", async () => {
    const { paul } = await (await newRelay()).paired("paul", "Marie", "Li", "Marie Li", "Curie, Irène")
    const reached = async (to: string) => (await paul.send(to, "hello")).to
    expect(await reached("marie,li")).toBe("marie,li")
    expect(await reached("Curie, Irene")).toBe("curie-irene")
    await expect(reached("li, Curie, Irène")).rejects.toThrow("full name of curie-irene")

    await Person.join(await paul.invite(), "Li, Marie")
    await paul.parts.contacts.sync()
    await expect(reached("Li, Marie")).rejects.toThrow("full name of li-marie")
    expect(await reached("@li,@marie")).toBe("li,marie")
  })

  test("a handoff to several stays open after one decline, and the first to accept has it", async () => {
    const { paul, marie, li, ben } = await (await newRelay()).paired("paul", "marie", "li", "ben")
    const { id } = await paul.account.messages.handOff({ to: "marie,li,ben", text: "fix the build" })
    await marie.account.messages.answer({ messageId: id, outcome: "decline", consent: yes })
    await li.account.messages.answer({ messageId: id, outcome: "accept", consent: yes })
    await expect(ben.account.messages.answer({ messageId: id, outcome: "accept", consent: yes })).rejects.toThrow(
      "is accepted",
    )
    expect((await paul.parts.inbox.get(id)).item).toEqual({ state: "accepted", taker: li.id })

    const other = await paul.account.messages.handOff({ to: "marie,li", text: "never mind" })
    const withdrawn = await paul.account.messages.answer({ messageId: other.id, outcome: "withdraw", consent: yes })
    expect(withdrawn).toMatchObject({ to: "marie,li", reached: 2 })
  })

  test("a name that lacks its # or its person is met with one question", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await gather("core", ana, [ben])
    await ana.session({ name: "backend" })
    await ben.session({ name: "api" })
    for (const [to, meant] of Object.entries({
      Core: "#core (in a shell, room:core)",
      backend: "me/backend",
      api: "ben/api",
      "#ben": "ben",
    }))
      await expect(ana.send(to, "hi")).rejects.toThrow(`Did you mean ${meant}?`)
    expect(await ben.readTexts(true)).not.toContain("hi")
  })

  test("sessions, roles and projects are named in any script", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const env = { CROSSTALK_SESSION_PROJECT: "商店", CROSSTALK_BROADCAST_ROLES: "组长" }
    const front = await ben.session({ folder: scratchFolder("前端"), env })
    const back = await ben.session({ folder: scratchFolder("后端"), env })
    await back.use("register", { role: "Сервер" })
    expect((await ana.peers())[0]?.sessions).toMatchObject([
      { name: "前端", project: "商店" },
      { name: "后端", role: "сервер" },
    ])
    await ana.send("ben/后端", "from ana")
    await front.use("send", { to: "me/后端", text: "from the front" })
    expect(await front.use("read")).toContain("No new messages")
    expect(await back.use("read")).toMatch(/from ana.*session: 前端.*from the front/s)
    await expect(front.use("send", { to: "me/all", text: "hi" })).rejects.toThrow("CROSSTALK_BROADCAST_ROLES")
  })
})
