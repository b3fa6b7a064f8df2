import { once } from "node:events"
import {
  KIB,
  MAX_OPEN_LINKS,
  MAX_ROOMS_PER_PERSON,
  MAX_TEXT_BYTES,
  personRules,
  requests,
  signEntry,
} from "@crosstalk/protocol"
import fc from "fast-check"
import { expect, test } from "vitest"
import { rawSocket } from "../support/raw-socket.ts"
import { onEachDatabase } from "../support/relay.ts"

const guess = { ref: 1, type: "slot.claim", params: { slot: 7, purpose: "device" } }
const from = (address: string) => ({ "x-forwarded-for": address })

onEachDatabase((newRelay) => {
  test("before a login, a large frame or a long silence closes the socket", async () => {
    const relay = await newRelay({ loginWithinMs: 2000 })
    const { paul } = await relay.paired("paul")
    const [member, loud, silent] = await Promise.all([rawSocket(relay), rawSocket(relay), rawSocket(relay)])
    const closings = [loud, silent].map(({ socket }) => once(socket, "close"))
    await member.login(paul)
    loud.socket.send("x".repeat(64 * KIB))
    expect((await Promise.all(closings)).map(([code]) => code)).toEqual([1009, 1006])
    expect(await member.exchange({ ref: 2, type: "mail.count", params: {} })).toHaveProperty("result")
  })

  test("a guest is cut off while a frame that is too large is still arriving", async () => {
    const { socket } = await rawSocket(await newRelay())
    const closing = once(socket, "close")
    socket.send("x".repeat(200 * KIB), { fin: false })
    expect((await closing)[0]).toBe(1009)
  })

  test("an IPv6 network is one address, and the busiest address gives way when guests are too many", async () => {
    const env = { CROSSTALK_GUESTS_PER_ADDRESS: "2", CROSSTALK_TRUSTED_PROXIES: "127.0.0.0/8" }
    const relay = await newRelay({ env })
    const [oldest] = [await rawSocket(relay, from("2001:db8::1")), await rawSocket(relay, from("2001:db8::2:3"))]
    expect((await rawSocket(relay, from("2001:DB8:0:0:ffff::"))).hello.refusal).toMatchObject({ code: "too_many" })

    for (let host = 1; host <= 30; host++) await rawSocket(relay, from(`::ffff:192.0.2.${host}`))
    const closing = once(oldest.socket, "close")
    expect((await rawSocket(relay, from("2001:db8:0:1::1"))).hello.event).toBe("hello")
    await closing
    expect((await rawSocket(relay, from("192.0.2.1"))).hello.refusal).toMatchObject({ code: "too_many" })
  })

  test("guesses made at once get hardly more tries than guesses made in turn", async () => {
    const relay = await newRelay()
    const guests = await Promise.all(Array.from({ length: 60 }, () => rawSocket(relay)))
    const replies = await Promise.all(guests.map(({ exchange }) => exchange(guess)))
    const tried = replies.filter(({ refusal }) => refusal.code !== "too_fast").length
    expect(tried).toBeGreaterThanOrEqual(20)
    expect(tried).toBeLessThan(24)
  })

  test("invalid removals of a device are soon refused unread", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const { me, device } = paul.parts.contacts
    const entry = await signEntry(
      personRules,
      me.tips,
      { op: "remove_device", device: "A".repeat(43), mailKey: me.state.mailKey },
      device.signing,
    )
    const codes = []
    for (let count = 0; count < 6; count++)
      codes.push(await paul.parts.connection.request("log.append", { entry }).catch(({ refusal }) => refusal.code))
    expect(codes).toEqual([...Array(5).fill("bad_log_entry"), "too_fast"])
  })

  test("tiny slice chunks still use up a person's stored bytes", async () => {
    const relay = await newRelay({ env: { CROSSTALK_STORED_MIB_PER_PERSON: "1" } })
    const { paul } = await relay.paired("paul")
    await relay.query(
      `insert into slice_chunks select n::text, '${paul.id}', 0, 0, '', now() from generate_series(1, 2048) n returning 1`,
    )
    const chunk = { message: "0".repeat(16), slice: 0, chunk: 0, data: Buffer.alloc(1) }
    await expect
      .poll(() => paul.parts.connection.request("slice.put", chunk).catch(({ refusal }) => refusal.code))
      .toBe("storage_full")
  })

  test("mail from before the relay's start counts, however long the history", async () => {
    const relay = await newRelay({ env: { CROSSTALK_STORED_MIB_PER_PERSON: "1" } })
    const { paul } = await relay.paired("paul", "marie")
    await relay.query(`
      insert into messages (id, format, sender, kind, body, stored_at)
      select n::text, 1, '${paul.id}', 'message', repeat('x', 800), now() from generate_series(1, 1400) n returning 1`)
    const outcome = () =>
      paul.send("marie", "hello").then(
        ({ status }) => status,
        ({ refusal }) => refusal.code,
      )
    await expect.poll(outcome, { interval: 200 }).toBe("storage_full")
  })

  test("guests and guesses are counted by address, which only a trusted proxy can vouch for", async () => {
    const relay = await newRelay({ env: { CROSSTALK_GUESTS_PER_ADDRESS: "2" } })
    const guests = [
      await rawSocket(relay, from("192.0.2.1")),
      await rawSocket(relay, from("192.0.2.2")),
      await rawSocket(relay, from("192.0.2.3")),
    ]
    expect(guests[2].hello.refusal).toMatchObject({ code: "too_many", limit: 2 })

    await relay.stop()
    relay.options.env = { CROSSTALK_TRUSTED_PROXIES: "127.0.0.0/8" }
    await relay.start()
    const [guesser, other] = [await rawSocket(relay, from("192.0.2.1")), await rawSocket(relay, from("192.0.2.2"))]
    for (let count = 0; count < 20; count++) expect((await guesser.exchange(guess)).refusal.code).toBe("code_unknown")
    expect([(await guesser.exchange(guess)).refusal.code, (await other.exchange(guess)).refusal.code]).toEqual([
      "too_fast",
      "code_unknown",
    ])
  })

  test("a person's sockets, links, rooms and stored bytes each end in a refusal that names the limit", async () => {
    const relay = await newRelay({ env: { CROSSTALK_SOCKETS_PER_PERSON: "2", CROSSTALK_STORED_MIB_PER_PERSON: "1" } })
    const { paul, marie } = await relay.paired("paul", "marie")
    await paul.again().peers()
    await expect(paul.again().peers()).rejects.toMatchObject({
      refusal: { code: "too_many", what: "connections", limit: 2 },
    })

    await relay.query(
      `insert into links (key, inviter, uses_left, expires_at) select n::text, '${paul.id}', 1, now() + '1 day' from generate_series(1, ${MAX_OPEN_LINKS}) n returning 1`,
    )
    await expect(paul.invite()).rejects.toMatchObject({ refusal: { code: "too_many", what: "open links", limit: 200 } })
    await relay.query(
      `insert into room_members select n::text, '${marie.id}', true, 1 from generate_series(1, ${MAX_ROOMS_PER_PERSON}) n returning 1`,
    )
    await expect(marie.account.rooms.create("one-more", false)).rejects.toMatchObject({
      refusal: { code: "too_many", what: "rooms", limit: 200 },
    })

    const slices = [{ kind: "text", content: "x".repeat(250 * KIB) }]
    for (let count = 0; count < 4; count++) await paul.send("marie", "fits", { slices })
    await expect(paul.send("marie", "does not", { slices })).rejects.toMatchObject({
      refusal: { code: "storage_full", limitMib: 1 },
    })
    expect(await marie.send("paul", "mine", { slices })).toMatchObject({ status: "stored" })
  })

  test("a member who floods and never reads is held back, and the others carry on", async () => {
    const relay = await newRelay({ env: { CROSSTALK_METRICS_TOKEN: "0123456789abcdef" } })
    const { paul, marie, eve } = await relay.paired("paul", "marie", "eve")
    for (let count = 0; count < 8; count++) await paul.send("eve", "x".repeat(MAX_TEXT_BYTES))
    const { socket, login } = await rawSocket(relay)
    await login(eve)
    socket.pause()
    for (let ref = 0; ref < 5000; ref++)
      socket.send(JSON.stringify({ ref, type: "mail.fetch", params: { all: true, after: 0 } }))

    for (let count = 0; count < 20; count++) await paul.send("marie", "hello")
    expect(await marie.readTexts()).toHaveLength(20)
    const url = `${relay.wire.target}/metrics`
    expect((await fetch(url)).status).toBe(401)
    const metrics = await (await fetch(url, { headers: { authorization: "Bearer 0123456789abcdef" } })).text()
    expect(Number(/crosstalk_requests_total\{type="mail.fetch",outcome="ok"\} (\d+)/.exec(metrics)?.[1])).toBeLessThan(
      200,
    )
    socket.terminate()
  })

  test("any frame, of any type, is answered or refused, and never breaks the relay", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul", "marie")
    const { exchange, login } = await rawSocket(relay)
    await login(paul)
    const { head } = paul.parts.contacts
    const entry = await signEntry(
      personRules,
      [head],
      { op: "revoke_link", key: "A".repeat(43) },
      paul.parts.contacts.device.signing,
    )
    const plausible = fc.constantFrom(
      paul.id,
      head,
      entry,
      "0".repeat(16),
      `${"0".repeat(16)}.0`,
      "A".repeat(43),
      "a.b.c",
      "pair",
      "read",
      "nobody",
      "\u0000",
      0,
      1,
      2 ** 31,
      2 ** 53 - 1,
      -1,
      true,
      false,
    )
    const value = fc.oneof(
      { weight: 8, arbitrary: plausible },
      fc.array(plausible, { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(paul.id, "__proto__"), plausible),
      fc.jsonValue({ maxDepth: 2 }),
    )

    const outcomes = new Set<string>()
    for (const [type, { params: schema }] of Object.entries(requests)) {
      // Mostly values that pass each field's own check, or little would get past the parser.
      const fields = Object.entries(schema.shape).map(([name, field]) => {
        const samples = fc.sample(value, { seed: 7117, numRuns: 400 })
        const valid = samples.filter((sample) => field.safeParse(sample).success)
        return [name, fc.oneof({ weight: 12, arbitrary: fc.constantFrom(undefined, ...valid, ...valid) }, value)]
      })
      for (const params of fc.sample(fc.record(Object.fromEntries(fields)), { seed: 7117, numRuns: 25 })) {
        const { refusal } = await exchange({ ref: 1, type, params })
        expect(refusal?.code, `${type} ${JSON.stringify(params)}`).not.toBe("relay_unavailable")
        outcomes.add(refusal?.code ?? "ok")
      }
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(["ok", "malformed_frame", "bad_signature", "unknown_message"]))
    expect(await paul.send("marie", "still here")).toMatchObject({ status: "stored" })
  })
})
