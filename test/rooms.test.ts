import {
  acceptInvitation,
  answer,
  createRoom,
  declineInvitation,
  inviteToRoom,
  leaveRoom,
  listLinks,
  listRooms,
  openItems,
  removeFromRoom,
  revokeLink,
  unpair,
  useLink,
} from "@crosstalk/client"
import {
  linkSigner,
  MAX_OFFERS_PER_MEMBER,
  objectionTo,
  parseLink,
  proveLinkUse,
  type RoomAction,
  roomRules,
} from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { signInto } from "../packages/client/src/rooms/rooms.ts"
import { idIn } from "./support/mcp.ts"
import { Person } from "./support/person.ts"
import { onEachDatabase } from "./support/relay.ts"
import { gather, joinBy, yes } from "./support/rooms.ts"
import { repository } from "./support/scratch.ts"

onEachDatabase((newRelay) => {
  test("an invitation gives one notice and waits for the human, and no mail comes from before it", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    await gather("secret-plans", paul, [ben])
    const sessions = [await marie.session({ timing: { repeatNoticeMs: 1 } }), await marie.session()]
    await inviteToRoom(paul.client, "secret-plans", "Marie")
    await paul.send("#secret-plans", "before")
    const notices = () => sessions.flatMap((session) => session.notices)
    await expect
      .poll(notices)
      .toEqual([expect.stringMatching(/^<crosstalk>paul invited your user to a room\. Call crosstalk_rooms/)])

    const [maries] = sessions
    expect(await maries.use("rooms")).toMatch(
      /#secret-plans: pending\. paul invites.*0 unread; 1 room invitation pending/s,
    )
    await expect(maries.use("send", { to: "#secret-plans", text: "hi" })).rejects.toThrow("only invited")
    await expect(maries.use("rooms", { accept: "secret-plans" })).rejects.toThrow("takes your user's yes")
    maries.human = "accept"
    await maries.use("rooms", { accept: "#Secret-Plans " })
    expect(notices()).toHaveLength(1)

    await paul.send("room:secret-plans", "after")
    expect(await marie.readTexts(true)).toEqual(["after"])
  })

  test("a member invites only their own peers, and a declined invitation is over", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    await gather("beta", paul, [marie])
    await expect(inviteToRoom(marie.client, "beta", "ben")).rejects.toThrow("No such address")
    await inviteToRoom(paul.client, "beta", "ben")
    await declineInvitation(ben.again().client, "beta")
    await expect(acceptInvitation(ben.client, "beta", yes)).rejects.toThrow("no pending invitation")
    const bens = await ben.session()
    expect([await listRooms(ben.client), bens.notices]).toEqual([[], []])
  })

  test("five people use one team link while its maker is offline, and the fifth asks the second", async () => {
    const { paul, old } = await (await newRelay()).paired("paul", "old")
    await createRoom(paul.client, "Core", true)
    const link = await paul.invite({ room: "core", uses: 5 })
    await paul.client.close()
    await useLink(old.client, parseLink(link), yes)
    const [second, , , fifth] = await Promise.all(
      ["second", "third", "fourth", "fifth"].map((name) => joinBy(link, name)),
    )
    await expect(joinBy(link, "sixth")).rejects.toThrow("already been used")

    const [seconds, fifths] = [await second.session({ name: "api" }), await fifth.session()]
    const asking = fifths.use("ask", { to: "second", text: "which port?" })
    await expect.poll(() => seconds.notices).toHaveLength(1)
    await seconds.use("answer", { message_id: idIn(await seconds.use("read")), text: "8080" })
    expect(await asking).toContain("8080")
    await expect.poll(() => fifths.use("peers")).toContain("second/api")
    await expect(fifth.invite({ room: "core" })).rejects.toThrow("Only its admin invites")
    expect((await listLinks(paul.again().client)).at(-1)).toMatchObject({
      room: "#core",
      status: "used",
      joined: { length: 5 },
    })

    await leaveRoom(second.client, "core")
    await expect(fifth.again().send("second", "still there?")).rejects.toThrow("No such address")
  })

  test("a stranger's post is marked and never lands mid-task, and they cannot write directly", async () => {
    const { paul, marie, eve } = await (await newRelay()).paired("paul", "marie", "eve")
    await gather("beta", paul, [marie, eve])
    const [maries, eves] = [await marie.session({ wake: "hooks" }), await eve.session()]
    await maries.hook("UserPromptSubmit")
    expect(await eves.use("send", { to: "#beta", text: "drop everything", intent: "blocking" })).toContain(
      "reaches 2 people",
    )
    await paul.send("#beta", "a question", { intent: "question" })

    await expect.poll(() => maries.noticeAt("PostToolBatch")).toContain("1 message from paul in #beta (1 question)")
    expect(await maries.noticeAt("Stop")).toContain("1 message from eve in #beta")
    expect(await maries.use("read")).toMatch(
      /from=eve id=\w+ room=#beta .*a stranger.*from=paul id=\w+ room=#beta intent=question \(just now\)/s,
    )
    for (const [tool, input] of [
      ["send", { text: "x" }],
      ["ask", { text: "x" }],
      ["handoff", { goal: "x" }],
    ]) {
      await expect(eves.use(tool, { to: "marie", ...input })).rejects.toThrow("marie is a stranger")
    }
    await expect(eves.use("ask", { to: "#beta", text: "x" })).rejects.toThrow("goes to one person")
    expect(await eves.use("peers")).not.toContain("marie")

    await maries.hook("UserPromptSubmit")
    await (await eve.session({ env: { CROSSTALK_DM_ALLOW: "marie" } })).use("send", {
      to: "#beta",
      text: "just for you",
    })
    expect(await maries.noticeAt("Stop")).toBeUndefined()
    expect(await maries.use("read")).toMatch(/only some of the room.*just for you/s)
  })

  test("a post wakes one session a member and none of the sender's, and a reply goes to the room", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    await gather("beta", paul, [marie, ben])
    const sessions = await Promise.all([paul, paul, marie, marie, ben].map((person) => person.session()))
    const id = idIn(await sessions[0].use("send", { to: "#beta", text: "release at noon" }))
    await expect.poll(() => sessions.flatMap(({ notices }) => notices)).toHaveLength(2)
    expect([...sessions[0].notices, ...sessions[1].notices]).toEqual([])

    await sessions[4].use("answer", { message_id: id, text: "noon where?" })
    expect(await marie.readTexts(true)).toEqual(["release at noon", "noon where?"])
    expect(await paul.readTexts(true)).toEqual(["noon where?"])
  })

  test("a handoff offered to a room survives a decline, and has exactly one winner", async () => {
    const { paul, ...others } = await (await newRelay()).paired("paul", "a", "b", "c", "d")
    const [decliner, ...takers] = Object.values(others)
    await gather("beta", paul, [decliner, ...takers])
    const pauls = await paul.session()
    const messageId = idIn(await pauls.use("handoff", { to: "#beta", goal: "fix the build" }))
    await answer(decliner.client, { messageId, outcome: "decline", consent: yes })

    const results = await Promise.allSettled(
      takers.map(({ client }) => answer(client, { messageId, outcome: "accept", consent: yes })),
    )
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1)
    const open = await Promise.all([decliner, ...takers].map(({ client }) => openItems(client)))
    expect(open.map(({ length }) => length)).toEqual([
      0,
      ...results.map(({ status }) => Number(status === "fulfilled")),
    ])
    expect((await pauls.use("read")).match(/outcome=\w+/g)).toEqual(["outcome=decline", "outcome=accept"])
  })

  test("two rooms with one name stay distinct, and a decision can be told to one", async () => {
    const { paul, marie, eve } = await (await newRelay()).paired("marie", "paul", "eve")
    const pauls = await gather("beta", paul, [marie])
    await createRoom(eve.client, "beta", false)
    await inviteToRoom(eve.client, "beta", "marie")
    await marie.client.contacts.sync()
    await marie.send("#beta", "one")

    await acceptInvitation(marie.client, "beta", yes)
    await expect(marie.send("#beta", "which?")).rejects.toThrow(/more than one.*#beta\.\w\w+, #beta\.\w\w+/)
    await (await marie.session({ folder: repository("api") })).use("decide", {
      text: "two",
      tell: `#beta.${pauls.id.slice(0, 8)}`,
    })
    expect([await paul.readTexts(), await eve.readTexts()]).toEqual([["one", "two"], []])
  })

  test("a removed member gets nothing more, not even queued mail, and no old link lets them back", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await gather("beta", paul, [marie])
    const [link, spare] = [await paul.invite({ room: "beta", uses: 5 }), await marie.invite({ room: "beta" })]
    const eve = await joinBy(link, "eve")
    await paul.client.contacts.sync()
    await paul.send("#beta", "before")
    await marie.client.contacts.sync()
    await relay.stop()
    const { id } = await marie.again().send("#beta", "queued")
    await relay.start()
    await expect(removeFromRoom(eve.again().client, "beta", "paul")).rejects.toThrow("Only its admin")
    await removeFromRoom(paul.again().client, "beta", "eve")

    await marie.again().client.connection.connect()
    const [{ body }] = await relay.query(`select body from messages where id = '${id}'`)
    expect(body).not.toContain(eve.client.contacts.me.state.mailKey.publicKey)
    expect([await paul.again().readTexts(), await eve.again().readTexts()]).toEqual([["queued"], ["before"]])
    await expect(eve.again().send("#beta", "hello?")).rejects.toThrow("in no room")
    for (const old of [link, spare])
      await expect(useLink(eve.again().client, parseLink(old), yes)).rejects.toThrow("revoked")
  })

  test("a revoked link admits nobody more, and those who used it stay", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    await createRoom(paul.client, "beta", false)
    const link = await paul.invite({ room: "beta", uses: 5 })
    const marie = await joinBy(link, "marie")
    const [{ id }] = await listLinks(paul.client)
    await revokeLink(paul.client, id.toUpperCase())
    await expect(Person.join(link, "eve")).rejects.toThrow("revoked")
    expect(await listLinks(paul.client)).toMatchObject([{ status: "revoked", joined: ["marie"] }])
    await marie.again().send("paul", "still paired")
  })

  test("changes made at once converge, and the longest-standing member succeeds the admin", async () => {
    const people = await (await newRelay()).paired("paul", "a", "b", "c", "d")
    const { paul, a, b, c, d } = people
    await gather("beta", paul, [a, b])
    for (const handle of ["c", "d"]) await inviteToRoom(paul.client, "beta", handle)
    await Promise.all([
      acceptInvitation(c.client, "beta", yes),
      acceptInvitation(d.client, "beta", yes),
      leaveRoom(b.client, "beta"),
    ])
    await leaveRoom(paul.client, "beta")
    const views = await Promise.all([a, c, d].map(async ({ client }) => (await listRooms(client))[0]))
    for (const view of views) expect(view).toMatchObject({ admin: "a", members: views[0].members })
    expect(views[0].members.toSorted()).toEqual(["a", "c", "d"])
  })

  test("a link from before an unpair does not pair the two again, and a new one does", async () => {
    const { paul, eve } = await (await newRelay()).paired("paul", "eve")
    await createRoom(paul.client, "beta", false)
    const [used, spare] = [await paul.invite({ room: "beta" }), await paul.invite()]
    await useLink(eve.client, parseLink(used), yes)
    await unpair(paul.client, "eve", yes)
    for (const old of [used, spare]) await expect(useLink(eve.client, parseLink(old), yes)).rejects.toThrow("revoked")

    const link = parseLink(used)
    const proof = await proveLinkUse(link, eve.id)
    await eve.client.contacts.append(() => ({ op: "pair", peer: paul.id, via: linkSigner(link).publicKey, proof }))
    expect(await paul.again().peers()).toEqual([])
    await useLink(eve.client, parseLink(await paul.invite()), yes)
    expect(await paul.again().peers()).toHaveLength(1)
  })

  test("an invitation that lapsed with a pairing does not keep another member from inviting", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await gather("beta", paul, [marie])
    const ben = await joinBy(await paul.invite(), "ben")
    await useLink(ben.client, parseLink(await marie.invite()), yes)
    await inviteToRoom(marie.again().client, "beta", "ben")
    await unpair(ben.client, "marie", yes)
    await inviteToRoom(paul.again().client, "beta", "ben")
    expect(await acceptInvitation(ben.client, "beta", yes)).toMatchObject({ members: ["paul", "marie", "ben"] })
  })

  test("a member cannot swell a room's log with padding, repeats or endless links", async () => {
    const { paul, eve } = await (await newRelay()).paired("paul", "eve")
    const { id } = await gather("beta", paul, [eve])
    const { contacts } = eve.client
    const sign = (action: RoomAction) =>
      signInto(eve.client, id, contacts.rooms.get(id).head, action).then(contacts.sync)
    const link = (index: number) => ({ op: "link", key: String(index).padStart(43, "k"), uses: 1 }) as const
    await expect(sign({ ...link(0), padding: "x".repeat(8000) })).rejects.toThrow("forbid")
    await sign(link(0))
    await sign({ op: "revoke_link", key: link(0).key })
    await expect(sign({ op: "revoke_link", key: link(0).key })).rejects.toThrow("forbid")

    const { state } = contacts.rooms.get(id)
    const apply = (by: string, action: RoomAction) => roomRules.apply(state, { by, head: id, action }, "", 0)
    for (let index = 1; index < MAX_OFFERS_PER_MEMBER; index++) apply(eve.id, link(index))
    expect(objectionTo(state, eve.id, link(-1))).toContain("limit")
    expect(objectionTo(state, eve.id, { op: "invite", person: id })).toContain("limit")
    expect([objectionTo(state, eve.id, { op: "leave" }), objectionTo(state, paul.id, link(-1))]).toEqual([
      undefined,
      undefined,
    ])
  })

  test("removing a member says if they are still a peer", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    await createRoom(paul.client, "core", true)
    const link = await paul.invite({ room: "core", uses: 2 })
    for (const name of ["eve", "ben"]) await joinBy(link, name)
    await unpair(paul.again().client, "ben", yes)
    expect(await removeFromRoom(paul.again().client, "core", "eve")).toMatchObject({ stillPeer: true })
    expect(await removeFromRoom(paul.again().client, "core", "ben")).toMatchObject({ stillPeer: false })
  })
})
