import { once } from "node:events"
import { MAX_FRAME_BYTES, memberRequests, PROTOCOL_VERSION, randomId, sign } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { rawSocket } from "../support/raw-socket.ts"
import { onEachDatabase } from "../support/relay.ts"

onEachDatabase((newRelay) => {
  test("a malformed frame is refused by name, and the socket stays usable", async () => {
    const { exchange } = await rawSocket(await newRelay())
    for (const frame of ["{", "null", "[]", { type: "login" }])
      expect((await exchange(frame)).refusal.code).toBe("malformed_frame")
    expect(await exchange({ ref: 1, type: "constructor", params: {} })).toEqual({
      ref: 1,
      refusal: { code: "malformed_frame", field: "type" },
      final: true,
    })
    expect((await exchange({ ref: 2, type: "login", params: { protocol: "1" } })).refusal.field).toBe("params.protocol")
  })

  test("an oversized frame closes that socket with 1009, and no other", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul", "marie")
    const { socket } = await rawSocket(relay)
    socket.send("x".repeat(MAX_FRAME_BYTES + 1))
    expect((await once(socket, "close"))[0]).toBe(1009)
    expect(await paul.send("marie", "hello")).toMatchObject({ status: "stored" })
  })

  test("nothing but joining and logging in is possible before a login", async () => {
    const { exchange } = await rawSocket(await newRelay())
    for (const type of Object.keys(memberRequests)) {
      expect((await exchange({ ref: 1, type, params: {} })).refusal).toEqual({ code: "login_required" })
    }
  })

  test("a login must sign this connection's nonce and an origin of this relay, as a login", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul")
    const { exchange, hello } = await rawSocket(relay)
    const login = async ({ purpose = "login", protocol = PROTOCOL_VERSION, ...spoilt }) => {
      const proof = await sign(
        purpose,
        { nonce: hello.nonce, origin: relay.wire.url, ...spoilt },
        paul.parts.contacts.device.signing,
      )
      const { result, refusal } = await exchange({
        ref: 1,
        type: "login",
        params: { protocol, client: "1", proof, future: true },
      })
      return result ?? refusal
    }
    expect(await login({ nonce: randomId() })).toEqual({ code: "bad_signature" })
    expect(await login({ purpose: "link-visit" })).toEqual({ code: "bad_signature" })
    expect(await login({ origin: "https://other.example.com" })).toEqual({ code: "origin_not_allowed" })
    expect(await login({ protocol: 3 })).toEqual({ code: "version_mismatch", upgrade: "relay" })
    expect(await login({ protocol: 1 })).toEqual({ code: "version_mismatch", upgrade: "client" })
    expect(await login({})).toEqual({ person: paul.id })
  })

  test("the relay itself refuses mail to a non-peer, to a room, under an old key or under another's id", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    const to = ({ id, parts }) => [{ person: id, mailKey: parts.contacts.me.state.mailKey.publicKey, route: {} }]
    const send = (spoilt) =>
      marie.parts.connection
        .request("send", { v: 1, id: randomId(), kind: "message", intent: "fyi", to: to(paul), body: "x", ...spoilt })
        .then(
          () => "stored",
          (error) => error.refusal.code,
        )
    const { id } = await ben.send("paul", "hello")
    const twice = randomId()

    expect(
      await Promise.all([
        send({ to: to(ben) }),
        send({ room: { id: paul.id, head: paul.id } }),
        send({ to: [{ ...to(ben)[0], person: paul.id }] }),
        send({ to: [...to(paul), ...to(paul)] }),
        send({ id }),
        send({ id: twice }),
        send({ id: twice }),
      ]),
    ).toEqual(["not_peer", "not_member", "stale_key", "malformed_frame", "id_taken", "stored", "stored"])
  })
})
