import { hasJoined } from "@crosstalk/client"
import { recover } from "@crosstalk/client/recovery"
import { personRules, proveRecoveryOwner, signEntry } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { keysOfPhrase, newPhrase, parsePhrase } from "../../packages/client/src/devices/phrase.ts"
import { withSocket } from "../../packages/client/src/identity/join.ts"
import { wrapMailKey } from "../../packages/client/src/identity/mail-keys.ts"
import { phraseHits } from "../../packages/client/src/secrets/phrases.ts"
import { afterEachLoss, connect, once, shutDown } from "../restores/support.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"
import { machineOf } from "./support.ts"

const PHRASE = "legal winner thank year wave sausage worth useful legal winner thank yellow"

async function recovered(relay: string, phrase: string): Promise<Person> {
  const home = scratchFolder("home")
  await recover(home, relay, async () => phrase, "new")
  return new Person(home)
}

test("a phrase is read as people type it, and a mistyped word is named", () => {
  const numbered = PHRASE.split(" ").map((word, index) => `${index + 1}. ${word.toUpperCase()}`)
  for (const typed of [`\ufeff ${PHRASE}\r\n`, numbered.join("\r\n"), `"${PHRASE.replaceAll(" ", ",\u00a0")}".`])
    expect(parsePhrase(typed)).toBe(PHRASE)
  expect(() => parsePhrase(PHRASE.replace("sausage", "suasage"))).toThrow(/Word 6, "suasage".*Is it sausage\?/)
  expect(() => parsePhrase(PHRASE.replace("year wave", "wave year"))).toThrow("wrong order")
  expect(() => parsePhrase(PHRASE.replace("year ", ""))).toThrow("has 11 words")
})

test("the secret scan finds a phrase however it is laid out, and no other run of its words", () => {
  const found = (text: string) => phraseHits(text).length > 0
  expect([`my code: ${PHRASE} ok`, PHRASE.toUpperCase().replaceAll(" ", "\n  7) ")].map(found)).toEqual([true, true])
  expect([PHRASE.replace("year wave", "wave year"), `${"abandon ".repeat(11)}about`].map(found)).toEqual([false, false])
})

onEachDatabase(
  (newRelay) => {
    test("whoever loses their laptop comes back with their peers, mail and rights", async () => {
      const relay = await newRelay()
      const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
      await gather("core", paul, [marie], true)
      const { id } = await marie.send("paul", "read long ago")
      await paul.readTexts()
      const [laptop, fresh] = [machineOf(paul), machineOf()]
      expect(await laptop.run(["recovery"])).toMatchObject({ code: 1, stdout: "" })
      const byAgent = await laptop.run(["recovery", "--yes"], { env: { GEMINI_CLI: "1" } })
      expect(byAgent).toMatchObject({ stdout: "", stderr: expect.stringContaining("a model would see") })
      const { phrase } = await laptop.json("recovery")
      await expect(paul.send("marie", `keep this: ${phrase}`)).rejects.toThrow("secret_found")
      await marie.send("#core", "while you were away")

      const news: unknown[] = []
      paul.account.on("news", (line) => news.push(line))
      const [{ name: lost }] = await paul.account.devices.list()
      const input = `${phrase.toUpperCase()}\r\n`
      const { stdout } = await fresh.run(["recover", "--relay", relay.wire.url, "--name", "spare", "--yes"], { input })
      expect(stdout).toMatch(new RegExp(`You are paul again.*crosstalk device remove ${lost}`, "s"))
      await expect.poll(() => news.join()).toContain("spare was added with your recovery phrase")

      const back = new Person(fresh.home)
      await back.account.devices.remove(lost, yes)
      await expect(paul.again().account.refresh()).rejects.toThrow("device_removed")
      expect(await back.readTexts()).toEqual(["while you were away"])
      expect((await back.account.messages.get(id)).message.content.text).toBe("read long ago")
      await back.account.rooms.invite("core", "ben")
      expect([await back.account.admin.people(), await ben.account.rooms.list()]).toMatchObject([
        { length: 3 },
        [{ pending: true }],
      ])
      // The removal changed the mail key, and the phrase has the new one.
      await marie.send("paul", "welcome back")
      expect(await (await recovered(relay.wire.url, phrase)).readTexts()).toEqual(["welcome back"])
    })

    test("an admin is urged to make a phrase on joining", async () => {
      const { adminLink } = await newRelay()
      const { stdout } = await machineOf().run(["join", adminLink, "--name", "Paul", "--no-install"])
      expect(stdout).toMatch(/You are its admin.*crosstalk recovery/)
    })

    test("a phrase cannot log in, and ends with a new one or with its owner's leaving", async () => {
      const relay = await newRelay()
      const { url } = relay.wire
      const { marie } = await relay.paired("paul", "marie")
      const [old, current] = [await marie.account.devices.makePhrase(), await marie.account.devices.makePhrase()]
      await expect(withSocket(url, (socket) => socket.login(keysOfPhrase(current).signing))).rejects.toThrow(
        "device_removed",
      )
      await expect(recovered(url, old)).rejects.toThrow("phrase_ended")
      await expect(recovered(url, newPhrase())).rejects.toThrow("phrase_unknown")
      expect(await marie.account.devices.leave(true, yes)).toMatchObject({ last: true })
      await expect(recovered(url, current)).rejects.toThrow("phrase_ended")
    })

    test("a relay cannot pass off another identity, even one that lists the phrase's public keys", async () => {
      const relay = await newRelay()
      const { paul, eve } = await relay.paired("paul", "eve")
      const phrase = await paul.account.devices.makePhrase()
      const { signing, box } = keysOfPhrase(phrase)
      const { contacts } = eve.parts
      const device = { id: signing.publicKey, boxKey: box.publicKey, name: "recovery-phrase" }
      const wrap = await wrapMailKey((await contacts.mailKeys()).current, box.publicKey)
      const proofs = [
        undefined,
        await proveRecoveryOwner(signing, paul.id),
        await proveRecoveryOwner(contacts.device.signing, eve.id),
      ]
      for (const recovery of proofs) {
        const change = { op: "add_device", device, wrap, recovery } as const
        const entries = [
          ...contacts.me.entries,
          await signEntry(personRules, contacts.me.tips, change, contacts.device.signing),
        ]
        relay.wire.toClient = (frame, { answers }) => [
          answers === "recover" ? { ...frame, result: { entries, vouchers: [] } } : frame,
        ]
        const home = scratchFolder("home")
        await expect(recover(home, relay.wire.url, async () => phrase)).rejects.toThrow("phrase_mismatch")
        expect(hasJoined(home)).toBe(false)
      }
    })
  },
  ["embedded"],
)

afterEachLoss((newRelay, backUp) => {
  test("a colleague's machine brings back the phrase that the relay lost, and the end of the one before", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const old = await marie.account.devices.makePhrase()
    await shutDown(paul, marie)
    const restore = await backUp(relay, paul)
    const current = await once(marie, ({ account }) => account.devices.makePhrase())
    await connect(paul)
    await restore()
    await connect(paul)

    await expect(recovered(relay.wire.url, old)).rejects.toThrow("phrase_ended")
    await (await recovered(relay.wire.url, current)).send("paul", "it is me")
    expect(await paul.again().readTexts()).toEqual(["it is me"])
  })
})
