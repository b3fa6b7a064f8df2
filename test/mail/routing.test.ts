import { DAY_MS } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { onEachDatabase } from "../support/relay.ts"
import { git, repository } from "../support/scratch.ts"

onEachDatabase((newRelay) => {
  test("a session that can be woken takes mail from one that cannot", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const hookless = await ben.session({ wake: "hooks" })
    await ana.send("ben", "before")
    const wakeable = await ben.session()
    await ana.send("ben", "after")
    await expect.poll(() => wakeable.notices).toHaveLength(2)
    expect(await hookless.use("read")).toMatch(/No new messages.*2 more for other sessions/s)
    expect(await hookless.use("read", { all: true })).toMatch(/before.*after/s)
  })

  test("a busy session in the sender's repository beats an idle one, whether cloned by SSH or HTTPS", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const api = await ben.session({ folder: repository("api", "https://ben:token@example.com/Acme/api") })
    const blog = await ben.session({ folder: repository("blog") })
    await api.hook("UserPromptSubmit")
    await blog.hook("UserPromptSubmit")
    await blog.hook("Stop")

    await ana.again(repository("backend", "git@example.com:acme/api.git")).send("ben", "rebase first")
    await api.hook("Stop")
    await expect.poll(() => api.notices).toHaveLength(1)
    expect(blog.notices).toEqual([])
    expect(await blog.use("read")).toContain("No new messages")
  })

  test("the heartbeat renews the lease of a session that says nothing", async () => {
    const relay = await newRelay({ heartbeatMs: 1000 })
    const { ana } = await relay.paired("ana")
    await (await ana.session()).use("peers")
    const leases = () => relay.query("select connection, lease_until::text as until from sessions")
    await expect.poll(leases).toHaveLength(1)
    const [{ connection, until }] = await leases()
    relay.passTime(DAY_MS)
    const renewed = `select connection from sessions where lease_until > '${until}'::timestamptz + '12 hours'`
    await expect.poll(() => relay.query(renewed)).toEqual([{ connection }])
  })

  test("when a session ends, its mail goes to another", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const first = await ben.session()
    await ana.send("ben", "hello")
    await expect.poll(() => first.notices).toHaveLength(1)
    const second = await ben.session()
    expect(second.notices).toEqual([])
    await first.close()
    await expect.poll(() => second.notices).toHaveLength(1)
  })

  test("after a restart, the first session back is not woken for the other's mail", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const blog = await ben.session({ folder: repository("blog") })
    const api = await ben.session({ folder: repository("api") })
    await relay.stop()
    await ana.again(repository("api")).send("ben", "for api")
    await relay.start()
    await ana.again().parts.connection.connect()

    await blog.use("peers")
    await api.use("peers")
    await expect.poll(() => api.notices).toHaveLength(1)
    expect(blog.notices).toEqual([])
  })

  test("mail for a named session waits for that name, and after a day for anyone", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await (await ben.session({ name: "api" })).close()
    const blog = await ben.session({ name: "blog" })
    await ana.send("@Ben / API", "one")
    expect(await blog.use("read")).toMatch(/No new messages.*1 more for other sessions/s)
    expect(await ben.readTexts()).toEqual([])

    const api = await ben.session({ name: "api" })
    await expect.poll(() => api.notices).toHaveLength(1)
    expect(await api.use("read")).toContain("one")
    await api.close()
    await blog.close()

    await ana.send("ben/api", "two")
    relay.passTime(DAY_MS)
    const tomorrow = await ben.session({ name: "blog" })
    await expect.poll(() => tomorrow.notices).toHaveLength(1)
    expect(await tomorrow.use("read")).toMatch(/for your session: api.*two/s)

    relay.passTime(7 * DAY_MS)
    await expect(ana.send("ben/api", "three")).rejects.toThrow("unknown_session")
  })

  test("a reply goes to the session that wrote, not to the one last prompted, even by way of the outbox", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const asker = await ana.session({ folder: repository("api") })
    const other = await ana.session({ folder: repository("blog") })
    await other.hook("UserPromptSubmit")
    await other.hook("Stop")
    const id = idIn(await asker.use("send", { to: "ben", text: "which port?", thread: "ports" }))

    const answerer = await ben.session({ folder: repository("blog") })
    await answerer.use("read")
    await relay.stop()
    expect(await answerer.use("send", { to: "ana", text: "8080", reply_to: id })).toContain("queued")
    await relay.start()
    await expect.poll(() => asker.notices).toHaveLength(1)
    expect(await asker.use("read")).toMatch(new RegExp(`reply_to=${id}.*thread: ports.*8080`, "s"))
    expect(other.notices).toEqual([])
  })

  test("peers see each session's repository, branch and state, and a clashing name gets a number", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    expect(await ana.peers()).toMatchObject([
      { handle: "ben", online: false, localTime: expect.stringMatching(/\d\d:\d\d/) },
    ])

    const folder = repository("api")
    const first = await ben.session({ folder })
    await ben.session({ folder })
    git(folder, "checkout", "-b", "fix/login")
    await first.hook("UserPromptSubmit")
    await expect
      .poll(async () => (await ana.peers())[0].sessions)
      .toMatchObject([
        { name: "api", repo: "example.com/acme/api", branch: "fix/login", state: "busy" },
        { name: "api-2", repo: "example.com/acme/api", branch: "main", state: "idle" },
      ])
  })

  test("after /clear one session is listed, with the right state", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const session = await ben.session({ name: "api", wake: "hooks" })
    const sessions = async () => (await ana.peers())[0].sessions
    await session.hook("UserPromptSubmit", { session_id: "before" })
    await expect.poll(sessions).toMatchObject([{ name: "api", state: "busy" }])
    await session.hook("Stop", { session_id: "after" })
    await expect.poll(sessions).toMatchObject([{ name: "api", state: "idle" }])
  })

  test("a grant that the client holds is not sent again, and still opens cards", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.session({ name: "api" })
    await ben.parts.contacts.sync()
    const grants = []
    relay.wire.toClient = (frame) => {
      const anas = frame.result?.people?.find(({ id, tips }) => id === ana.id && tips)
      if (anas) grants.push(anas.theirGrant)
      return [frame]
    }
    expect((await ben.again().peers())[0].sessions).toMatchObject([{ name: "api" }])
    expect(new Set(grants)).toEqual(new Set([null]))
  })

  test("an unpair replaces the presence key, and the remaining peers follow", async () => {
    const relay = await newRelay()
    const { ana, ben, marie } = await relay.paired("ana", "ben", "marie")
    await ana.session({ name: "api" })
    const card = async () => (await relay.query("select card from sessions"))[0].card
    const before = await card()
    expect(await ben.parts.presenceKeys.openCard(ana.id, before)).toMatchObject({ name: "api" })

    relay.wire.toClient = (frame, { person }) => (person === ben.id && frame.event ? [] : [frame])
    await ana.account.peers.unpair("ben", async () => {})
    await expect.poll(card).not.toBe(before)
    expect(await ben.parts.presenceKeys.openCard(ana.id, await card())).toBeUndefined()
    expect((await ben.parts.connection.request("presence.get", { person: ana.id })).people).toEqual([])
    await expect.poll(async () => (await marie.peers())[0].sessions).toMatchObject([{ name: "api" }])
  })
})
