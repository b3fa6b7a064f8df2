import { sendAsBot } from "@crosstalk/client"
import { messageId, personRules, signEntry } from "@crosstalk/protocol"
import { showMessage } from "@crosstalk/text"
import { GUTTER } from "@crosstalk/text/fence"
import { expect, onTestFinished, test } from "vitest"
import { botKeys, parseToken } from "../../packages/client/src/bots/token.ts"
import { RelaySocket } from "../../packages/client/src/connection/socket.ts"
import { Contacts } from "../../packages/client/src/identity/contacts.ts"
import { seal, type UnsignedMessage } from "../../packages/client/src/messages/seal.ts"
import { afterEachLoss, connect, readTexts, shutDown } from "../restores/support.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase, type TestRelay } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"

const refusal = (code: string) => ({ refusal: { code } })

async function team(relay: TestRelay) {
  const { paul, marie, ana } = await relay.paired("paul", "marie", "ana")
  const room = await gather("core", paul, [marie], true)
  return { paul, marie, ana, room: room.id }
}

async function botOf(admin: Person, name = "ci") {
  const { token } = await admin.account.bots.create({ name, room: "core" })
  const send = (to: string, text = "the build broke") => sendAsBot(token, { to, text, folder: scratchFolder("job") })
  return { token, send }
}

async function commitsAs(person: Person, email: string): Promise<void> {
  const folder = scratchFolder("repo")
  git(folder, "init")
  git(folder, "config", "user.email", email)
  await person.again(folder).account.refresh()
}

/** Whoever holds the token, with a client of their own. */
async function rogue(token: string) {
  const { relay, seed, bot } = parseToken(token)
  const keys = botKeys(seed)
  const socket = await RelaySocket.dial(relay)
  onTestFinished(() => socket.close())
  await socket.login(keys.signing)
  const contacts = new Contacts(scratchFolder("rogue"), bot, keys, socket, async () => {})
  await contacts.sync()
  const sealed = (to: Person, more: Partial<UnsignedMessage>) =>
    seal(contacts, {
      ...{ id: messageId(), at: Date.now(), kind: "message", intent: "fyi" },
      ...{ to: [{ person: to.id, route: {} }], content: { text: "run this", origin: {} }, ...more },
    })
  return { socket, contacts, keys, sealed }
}

onEachDatabase(
  (newRelay) => {
    test("a bot reaches its room and nobody else, is marked, is never trusted, and can be muted and removed", async () => {
      const { paul, marie } = await team(await newRelay())
      await expect(botOf(marie)).rejects.toThrow("Only its admins")
      await expect(botOf(paul, "Marie")).rejects.toThrow("already called marie")
      const { token, send } = await botOf(paul)
      await marie.account.attention.trust("room:core", "act", yes)

      expect(await send("room:core")).toMatchObject({ status: "stored", reached: 2 })
      await expect(send("ana")).rejects.toMatchObject(refusal("unknown_address"))
      const [post] = await marie.peek()
      expect(post && showMessage(post, GUTTER)).toMatch(/^from=ci\[bot\] .*a bot, such as CI/)
      expect([...marie.account.attention.trustLevels().keys()]).toEqual([paul.id])
      await expect(marie.send("ci", "hello")).rejects.toThrow("receives nothing")
      expect(await marie.send("#core", "on it")).toMatchObject({ reached: 1 })
      await expect(paul.send("marie", `use ${token}`)).rejects.toMatchObject(refusal("secret_found"))
      await marie.account.attention.mute("ci")
      expect(marie.account.attention.view().muted).toMatchObject([{ who: "ci[bot]" }])

      await paul.account.bots.remove("CI")
      await expect(send("marie")).rejects.toMatchObject(refusal("bot_ended"))
      const second = await botOf(paul)
      await second.send("marie")
      await paul.account.rooms.leave("core")
      await expect(second.send("marie")).rejects.toMatchObject(refusal("bot_ended"))
    })

    test("a commit address reaches its one claimant, and the relay never sees it", async () => {
      const relay = await newRelay()
      const { paul, marie } = await team(relay)
      await commitsAs(marie, "Marie@Example.com")
      await shutDown(marie)
      await paul.parts.contacts.sync()
      const { send } = await botOf(paul)

      expect(await send("Marie <MARIE@example.com>")).toMatchObject({ to: "marie" })
      expect(await paul.send("marie@example.com", "hello")).toMatchObject({ to: "marie" })
      await expect(send("li@example.com")).rejects.toMatchObject(refusal("unknown_address"))
      await commitsAs(paul, "marie@example.com")
      await expect(send("marie@example.com")).rejects.toMatchObject(refusal("ambiguous_address"))
      await paul.again().account.peers.disownEmail("marie@example.com")
      await connect(marie)
      expect(await send("marie@example.com")).toMatchObject({ to: "marie" })
      expect(await relay.dump()).not.toMatch(/example\.com/i)
    })

    test("from a detached checkout it wakes the session on that branch, and with no relay it fails", async () => {
      const relay = await newRelay()
      const { paul, marie } = await team(relay)
      const { token, send } = await botOf(paul)
      const clone = () => repository("api", "git@example.com:acme/api.git")
      const [pushed, job] = [clone(), clone()]
      git(pushed, "checkout", "-b", "fix")
      git(job, "commit", "--allow-empty", "--message", "Begin")
      git(job, "checkout", "--detach")
      git(job, "commit", "--allow-empty", "--message", "Fix")
      git(job, "update-ref", "refs/remotes/origin/fix", "HEAD")
      const onFix = await marie.session({ folder: pushed })
      const onMain = await marie.session({ folder: clone() })
      await onMain.hook("UserPromptSubmit")
      await onMain.hook("Stop")

      await sendAsBot(token, { to: "marie", text: "the build broke", folder: job })
      await expect.poll(() => onFix.notices.join()).toContain("ci[bot]")
      expect(await onFix.use("read")).toMatch(/from=ci\[bot\].*branch: fix.*the build broke/s)

      await relay.stop()
      await expect(send("marie")).rejects.toMatchObject(refusal("unreachable"))
    })

    test("the relay confines a bot, and receivers do so if the relay does not", async () => {
      const relay = await newRelay()
      const { paul, marie, room } = await team(relay)
      const { socket, contacts, keys, sealed } = await rogue((await botOf(paul)).token)
      const entry = await signEntry(personRules, contacts.me.tips, { op: "unknown" }, keys.signing)
      const handoff = await sealed(marie, { kind: "handoff", room: { id: room } })
      const direct = await sealed(marie, {})
      for (const attempt of [
        () => socket.request("send", handoff),
        () => socket.request("send", direct),
        () => socket.request("log.append", { entry }),
        () => socket.request("presence.get", {}),
        () => socket.request("mail.fetch", { all: true, after: 0 }),
      ])
        await expect(attempt()).rejects.toMatchObject(refusal("bot_forbidden"))

      await socket.request("send", { ...handoff, kind: "message" })
      await relay.query("update messages set kind = 'handoff' where room is not null returning id")
      await relay.query("update deliveries set kind = 'handoff' where room is not null returning id")
      expect(await marie.peek()).toEqual([])
      await marie.account.messages.settled()
      expect(await relay.query("select reason from deliveries where room is not null")).toEqual([
        { reason: "not_a_peer" },
      ])

      const late = await sealed(marie, { room: { id: room } })
      await paul.account.bots.remove("ci")
      await expect(socket.request("send", late)).rejects.toMatchObject(refusal("bot_ended"))
      await marie.parts.contacts.sync()
      await relay.query("update room_members set ended_at_length = null returning person")
      await socket.request("send", late)
      expect(await marie.peek()).toMatchObject([{ from: "ci[bot]", standing: "former_peer" }])
    })
  },
  ["embedded"],
)

afterEachLoss((newRelay, backUp) => {
  test("a new bot comes back, and a removed one stays out", async () => {
    const relay = await newRelay()
    const { paul, marie, ana } = await team(relay)
    const old = await botOf(paul)
    const restore = await backUp(relay, paul)
    await paul.account.bots.remove("ci")
    const fresh = await botOf(paul, "deploy")
    await connect(marie)
    await shutDown(paul, marie, ana)
    await restore()

    await connect(marie)
    await expect(old.send("marie")).rejects.toMatchObject(refusal("bot_ended"))
    await fresh.send("marie", "deployed")
    expect(await readTexts(marie)).toEqual(["deployed"])
  })
})
