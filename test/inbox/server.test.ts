import { once } from "node:events"
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { request } from "node:http"
import { dirname, join } from "node:path"
import { reconnect } from "@crosstalk/client"
import { expect, test } from "vitest"
import WebSocket from "ws"
import { enterInbox, startInbox } from "../support/inbox.ts"
import { stop } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"
import { ask } from "./support.ts"

async function statusOf(url: string, headers: Record<string, string>): Promise<number> {
  const [response] = await once(request(url, { headers }).end(), "response")
  return response.resume().statusCode
}

onEachDatabase(
  (newRelay) => {
    test("the server answers only its own host and origin, with its token, and a ticket works once", async () => {
      const { paul } = await (await newRelay()).paired("paul")
      const bin = scratchFolder("bin")
      const [opened, fail] = [join(bin, "opened"), join(bin, "fail")]
      const start = async (then: string) => {
        const script = `#!/bin/sh\necho "$@" > ${opened}.new && mv ${opened}.new ${opened}\n${then}`
        for (const opener of ["xdg-open", "open"]) writeFileSync(join(bin, opener), script, { mode: 0o755 })
        rmSync(opened, { force: true })
        const inbox = await startInbox(paul, [], { env: { PATH: `${bin}:${dirname(process.execPath)}:/bin:/usr/bin` } })
        await expect.poll(() => existsSync(opened)).toBe(true)
        return { ...inbox, ticket: readFileSync(opened, "utf8") }
      }
      const { url, child, ticket } = await start("")
      const { origin, host, port } = new URL(url)
      const admits = async (secret?: string) => !!(await enterInbox(`${origin}/#${secret}`))
      const upgrade = (options: WebSocket.ClientOptions) =>
        once(new WebSocket(`ws://${host}/`, options), "open").then(
          () => "open",
          ({ message }) => message,
        )

      expect([!!(await enterInbox(url)), !!(await enterInbox(url.slice(0, -1))), await admits("")]).toEqual([
        true,
        false,
        false,
      ])
      for (const options of [
        {},
        { origin: "http://127.0.0.1:1" },
        { origin, headers: { host: `example.com:${port}` } },
      ])
        expect(await upgrade(options)).toContain("401")
      expect(await statusOf(origin, { host: `example.com:${port}` })).toBe(403)
      expect((await fetch(origin)).headers.get("content-security-policy")).toMatch(/^default-src 'none';(?!.*unsafe)/)

      const thief = await enterInbox(ticket)
      expect(await admits(thief?.token)).toBe(true)
      expect([await enterInbox(ticket), await admits(thief?.token)]).toEqual([undefined, false])
      await expect.poll(() => thief?.socket.readyState).toBe(WebSocket.CLOSED)
      const own = await enterInbox(url)
      await stop(child, "SIGINT")
      expect(child.exitCode).toBe(0)

      // An opener that fails, once someone else has used its ticket.
      const second = await start(`for n in $(seq 200); do [ -e ${fail} ] || sleep 0.1; done; exit 1`)
      expect(new URL(second.url).origin).toBe(origin)
      expect([await admits(own?.key), await admits(own?.token), await admits(thief?.key)]).toEqual([true, false, false])
      const taken = await enterInbox(second.ticket)
      expect(await admits(taken?.token)).toBe(true)
      writeFileSync(fail, "")
      await expect.poll(() => admits(taken?.token)).toBe(false)
    })

    test("a reply goes to the room or the session that wrote, and one with a secret is refused", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      await gather("beta", paul, [marie])
      const [api] = await Promise.all(["api", "web"].map((name) => paul.session({ name })))
      await api.call("send", { to: "me/web", text: "Built" })
      await marie.send("#beta", "Shipping")
      const [own, post] = (await paul.peek(true)).map(({ message }) => message.id)
      const { call = async () => {} } = (await enterInbox((await startInbox(paul)).url)) ?? {}
      const reply = (id: string, text: string) => call("reply", { id, text })

      expect(await reply(post, `ghp_${"a1B2c3".repeat(6)}`)).toContain("secret")
      expect(await reply(post, "Go")).toMatchObject({ notice: "Sent to #beta." })
      const { notice, sent } = await reply(own, "Good")
      expect(notice).toBe("Sent to me/api.")
      const { thread } = await call("thread", { ...sent, before: 0, after: 0 })
      expect(thread).toMatchObject({ party: "me", messages: [{ text: "Good", outgoing: true, unread: false }] })
      expect(await reply(sent.at, "Ship it")).toMatchObject({ notice: "Sent to me/api." })
      expect([await marie.readTexts(), await paul.readTexts(true)]).toEqual([["Go"], ["Good", "Ship it"]])
    })
  },
  ["embedded"],
)

onEachDatabase((newRelay) => {
  test("a follower is online and is told of each change, across replicas where there are any", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    if (relay.database.channel) await reconnect(paul.home, (await relay.replica()).wire.url)
    const { account, parts } = paul.again()
    const events: string[] = []
    parts.connection.on("event", ({ event }) => events.push(event))
    const hears = async (event: string, cause: () => Promise<unknown>): Promise<void> => {
      events.length = 0
      await cause()
      await expect.poll(() => events).toContain(event)
    }
    const isOnline = async () => (await marie.peers())[0]?.online
    await account.refresh()
    await parts.connection.request("follow", { on: true })
    await expect.poll(isOnline).toBe(true)

    await hears("mail_changed", () => ask(marie, "paul", "Which port?"))
    await hears("mail_changed", () => paul.send("marie", "Hello"))
    await hears("mail_changed", () => marie.readTexts())
    await hears("presence_changed", () => marie.session())
    const [{ position }] = await paul.peek()
    const pending = async (state: "unread" | "open" | "accepted", after = 0) =>
      (await parts.connection.request("pending", { state, after })).positions
    expect([
      await pending("unread"),
      await pending("open"),
      await pending("accepted"),
      await pending("open", position),
    ]).toEqual([[position], [position], [], []])
    await account.close()
    await expect.poll(isOnline).toBe(false)
  })
})
