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
import { signInto } from "../../packages/client/src/rooms/rooms.ts"
import { idIn } from "../support/mcp.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, joinBy, yes } from "../support/rooms.ts"
import { repository } from "../support/scratch.ts"

onEachDatabase((newRelay) => {
  test("an invitation gives one notice and waits for the human, and no mail comes from before it", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    await gather("secret-plans", paul, [ben])
    const sessions = [await marie.session({ timing: { repeatNoticeMs: 1 } }), await marie.session()]
    await paul.account.rooms.invite("secret-plans", "Marie")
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
    await expect(marie.account.rooms.invite("beta", "ben")).rejects.toThrow("unknown_address")
    await paul.account.rooms.invite("beta", "ben")
    await ben.again().account.rooms.decline("beta")
    await expect(ben.account.rooms.accept("beta", yes)).rejects.toThrow("unknown_room")
    const bens = await ben.session()
    expect([await ben.account.rooms.list(), bens.notices]).toEqual([[], []])
  })

  test("five people use one team link while its maker is offline, and the fifth asks the second", async () => {
    const { paul, old } = await (await newRelay()).paired("paul", "old")
    await paul.account.rooms.create("Core", true)
    const link = await paul.invite({ room: "core", uses: 5 })
    await paul.account.close()
    await old.account.peers.useLink(parseLink(link), yes)
    const [second, , , fifth] = await Promise.all(
      ["second", "third", "fourth", "fifth"].map((name) => joinBy(link, name)),
    )
    await expect(joinBy(link, "sixth")).rejects.toThrow("link_used")

    const [seconds, fifths] = [await second.session({ name: "api" }), await fifth.session()]
    const asking = fifths.use("ask", { to: "second", text: "which port?" })
    await expect.poll(() => seconds.notices).toHaveLength(1)
    await seconds.use("answer", { message_id: idIn(await seconds.use("read")), text: "8080" })
    expect(await asking).toContain("8080")
    await expect.poll(() => fifths.use("peers")).toContain("second/api")
    await expect(fifth.invite({ room: "core" })).rejects.toThrow("Only its admin invites")
    expect((await paul.again().account.peers.links()).at(-1)).toMatchObject({
      room: "#core",
      status: "used",
      joined: { length: 5 },
    })

    await second.account.rooms.leave("core")
    await expect(fifth.again().send("second", "still there?")).rejects.toThrow("unknown_address")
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
    await decliner.account.messages.answer({ messageId, outcome: "decline", consent: yes })

    const results = await Promise.allSettled(
      takers.map(({ account }) => account.messages.answer({ messageId, outcome: "accept", consent: yes })),
    )
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1)
    const open = await Promise.all([decliner, ...takers].map(({ account }) => account.messages.open()))
    expect(open.map(({ length }) => length)).toEqual([
      0,
      ...results.map(({ status }) => Number(status === "fulfilled")),
    ])
    expect((await pauls.use("read")).match(/outcome=\w+/g)).toEqual(["outcome=decline", "outcome=accept"])
  })

  test("two rooms with one name stay distinct, and a decision can be told to one", async () => {
    const { paul, marie, eve } = await (await newRelay()).paired("marie", "paul", "eve")
    const pauls = await gather("beta", paul, [marie])
    await eve.account.rooms.create("beta", false)
    await eve.account.rooms.invite("beta", "marie")
    await marie.parts.contacts.sync()
    await marie.send("#beta", "one")

    await marie.account.rooms.accept("beta", yes)
    await expect(marie.send("#beta", "which?")).rejects.toMatchObject({
      refusal: { code: "ambiguous_address", candidates: Array(2).fill(expect.stringMatching(/^#beta\.\w\w+$/)) },
    })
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
    await paul.parts.contacts.sync()
    await paul.send("#beta", "before")
    await marie.parts.contacts.sync()
    await relay.stop()
    const { id } = await marie.again().send("#beta", "queued")
    await relay.start()
    await expect(eve.again().account.rooms.remove("beta", "paul")).rejects.toThrow("Only its admin")
    await paul.again().account.rooms.remove("beta", "eve")

    await marie.again().parts.connection.connect()
    const [{ body }] = await relay.query(`select body from messages where id = '${id}'`)
    expect(body).not.toContain(eve.parts.contacts.me.state.mailKey.publicKey)
    expect([await paul.again().readTexts(), await eve.again().readTexts()]).toEqual([["queued"], ["before"]])
    await expect(eve.again().send("#beta", "hello?")).rejects.toThrow("unknown_room")
    for (const old of [link, spare])
      await expect(eve.again().account.peers.useLink(parseLink(old), yes)).rejects.toThrow("link_revoked")
  })

  test("a revoked link admits nobody more, and those who used it stay", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    await paul.account.rooms.create("beta", false)
    const link = await paul.invite({ room: "beta", uses: 5 })
    const marie = await joinBy(link, "marie")
    const [{ id }] = await paul.account.peers.links()
    await paul.account.peers.revokeLink(id.toUpperCase())
    await expect(Person.join(link, "eve")).rejects.toThrow("link_revoked")
    expect(await paul.account.peers.links()).toMatchObject([{ status: "revoked", joined: ["marie"] }])
    await marie.again().send("paul", "still paired")
  })

  test("changes made at once converge, and the longest-standing member succeeds the admin", async () => {
    const people = await (await newRelay()).paired("paul", "a", "b", "c", "d")
    const { paul, a, b, c, d } = people
    await gather("beta", paul, [a, b])
    for (const handle of ["c", "d"]) await paul.account.rooms.invite("beta", handle)
    await Promise.all([
      c.account.rooms.accept("beta", yes),
      d.account.rooms.accept("beta", yes),
      b.account.rooms.leave("beta"),
    ])
    await paul.account.rooms.leave("beta")
    const views = await Promise.all([a, c, d].map(async ({ account }) => (await account.rooms.list())[0]))
    for (const view of views) expect(view).toMatchObject({ admin: "a", members: views[0].members })
    expect(views[0].members.toSorted()).toEqual(["a", "c", "d"])
  })

  test("a link from before an unpair does not pair the two again, and a new one does", async () => {
    const { paul, eve } = await (await newRelay()).paired("paul", "eve")
    await paul.account.rooms.create("beta", false)
    const [used, spare] = [await paul.invite({ room: "beta" }), await paul.invite()]
    await eve.account.peers.useLink(parseLink(used), yes)
    await paul.account.peers.unpair("eve", yes)
    for (const old of [used, spare])
      await expect(eve.account.peers.useLink(parseLink(old), yes)).rejects.toThrow("link_revoked")

    const link = parseLink(used)
    const proof = await proveLinkUse(link, eve.id)
    await eve.parts.contacts.append(() => ({ op: "pair", peer: paul.id, via: linkSigner(link).publicKey, proof }))
    expect(await paul.again().peers()).toEqual([])
    await eve.account.peers.useLink(parseLink(await paul.invite()), yes)
    expect(await paul.again().peers()).toHaveLength(1)
  })

  test("an invitation that lapsed with a pairing does not keep another member from inviting", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await gather("beta", paul, [marie])
    const ben = await joinBy(await paul.invite(), "ben")
    await ben.account.peers.useLink(parseLink(await marie.invite()), yes)
    await marie.again().account.rooms.invite("beta", "ben")
    await ben.account.peers.unpair("marie", yes)
    await paul.again().account.rooms.invite("beta", "ben")
    expect(await ben.account.rooms.accept("beta", yes)).toMatchObject({ members: ["paul", "marie", "ben"] })
  })

  test("a member cannot swell a room's log with padding, repeats or endless links", async () => {
    const { paul, eve } = await (await newRelay()).paired("paul", "eve")
    const { id } = await gather("beta", paul, [eve])
    const { contacts } = eve.parts
    const sign = (action: RoomAction) =>
      signInto(eve.parts, id, contacts.rooms.get(id).tips, action).then(contacts.sync)
    const link = (index: number) => ({ op: "link", key: String(index).padStart(43, "k"), uses: 1 }) as const
    await expect(sign({ ...link(0), padding: "x".repeat(8000) })).rejects.toThrow("bad_log_entry")
    await sign(link(0))
    await sign({ op: "revoke_link", key: link(0).key })
    await expect(sign({ op: "revoke_link", key: link(0).key })).rejects.toThrow("bad_log_entry")

    const { state, ancestry, tips } = contacts.rooms.get(id)
    const apply = (by: string, action: RoomAction) =>
      roomRules.apply(state, { hash: tips[0], parents: [], signer: "", change: { by, head: id, action } }, ancestry)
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
    await paul.account.rooms.create("core", true)
    const link = await paul.invite({ room: "core", uses: 2 })
    for (const name of ["eve", "ben"]) await joinBy(link, name)
    await paul.again().account.peers.unpair("ben", yes)
    expect(await paul.again().account.rooms.remove("core", "eve")).toMatchObject({ stillPeer: true })
    expect(await paul.again().account.rooms.remove("core", "ben")).toMatchObject({ stillPeer: false })
  })
})
