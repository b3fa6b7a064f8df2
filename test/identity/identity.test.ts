import { readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DAY_MS, formatLink, newLink, parseLink } from "@crosstalk/protocol"
import { showNews } from "@crosstalk/text"
import { expect, test } from "vitest"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const yes = async () => {}

onEachDatabase((newRelay) => {
  test("a link pairs two people while the inviter is offline, and the inviter is told", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const link = await paul.invite()
    await paul.account.close()
    const jose = await Person.join(link, "José García")
    expect(await jose.send("paul", "hola")).toMatchObject({ status: "stored" })

    const back = paul.again()
    const news: string[] = []
    back.account.on("news", (line) => news.push(showNews(line)))
    expect(await back.readTexts()).toEqual(["hola"])
    expect(news).toEqual(["jose-garcia used your link, and is now your peer."])
    for (const typed of ["José García", "@JOSE", " jose-garcia "]) await back.send(typed, typed)
    expect(await jose.readTexts()).toHaveLength(3)
  })

  test("the links printed at start die at the first join, and none is printed after", async () => {
    const relay = await newRelay()
    const earlier = relay.adminLink
    await relay.stop()
    await relay.start()
    await relay.paired("paul")
    await expect(Person.join(earlier, "eve")).rejects.toThrow("link_used")
    await relay.stop()
    await relay.start()
    expect(relay.adminLink).toBe("")
  })

  test("a wrong, used or expired link says which, and a taken name does not spend the link", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul")
    await expect(Person.join(formatLink(newLink(relay.wire.url, paul.id)), "eve")).rejects.toThrow("link_unknown")

    const [link, home] = [await paul.invite(), scratchFolder("home")]
    await expect(Person.join(link, "PAUL", home)).rejects.toMatchObject({
      refusal: { code: "handle_taken", handle: "paul" },
    })
    await expect(Person.join(link, "李", home)).rejects.toThrow("name_needed")
    await Person.join(link, "marie", home)
    await expect(Person.join(link, "eve")).rejects.toThrow("link_used")

    const stale = await paul.invite({ days: 1 })
    relay.passTime(DAY_MS)
    await expect(Person.join(stale, "eve")).rejects.toThrow("link_expired")
  })

  test("a link admits no more than its uses, however many race for it", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const link = await paul.invite({ uses: 2 })
    const joins = await Promise.allSettled(["a", "b", "c", "d", "e"].map((name) => Person.join(link, name)))
    expect(joins.filter(({ status }) => status === "fulfilled")).toHaveLength(2)
    expect(await paul.again().peers()).toHaveLength(2)
  })

  test("a join whose answer was lost is finished by running it again", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul")
    const [link, home] = [await paul.invite(), scratchFolder("home")]
    relay.wire.toClient = (frame, { answers, cut }) => (answers === "register" ? (cut() ?? []) : [frame])
    await expect(Person.join(link, "marie", home)).rejects.toThrow("unreachable")
    await (await Person.join(link, "marie", home)).send("paul", "made it")
    expect(await paul.readTexts()).toEqual(["made it"])
  })

  test("being on the relay reaches nobody, until a link pairs them", async () => {
    const { marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    await expect(marie.send("ben", "hello")).rejects.toMatchObject({
      refusal: { code: "unknown_address", known: ["paul"] },
    })
    await marie.account.peers.useLink(parseLink(await ben.invite()), yes)
    await marie.send("ben", "hello")
    expect(await ben.readTexts()).toEqual(["hello"])
  })

  test("an unpair stops new mail both ways, keeps the old, and only a new link undoes it", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const link = await paul.invite({ uses: 5 })
    const marie = await Person.join(link, "marie")
    await marie.send("paul", "before")
    await paul.parts.contacts.sync()
    await paul.account.peers.unpair("marie", yes)

    await expect(marie.again().send("paul", "after")).rejects.toThrow("unknown_address")
    await expect(paul.send("marie", "after")).rejects.toThrow("unknown_address")
    const session = await paul.session()
    expect(await session.use("read")).toMatch(/no longer your peer.*before/s)
    expect(session.notices).toEqual([])

    await expect(marie.again().account.peers.useLink(parseLink(link), yes)).rejects.toThrow("link_used")
    await marie.again().account.peers.useLink(parseLink(await paul.invite()), yes)
    await marie.again().send("paul", "again")
    await expect.poll(() => session.notices).toHaveLength(1)
  })

  test("a mail key that nothing can be sealed to is not accepted into a log", async () => {
    const { eve } = await (await newRelay()).paired("paul", "eve")
    const { signing } = eve.parts.contacts.device
    const change = { op: "remove_device", device: signing.publicKey, mailKey: { publicKey: "A".repeat(43), wraps: {} } }
    await expect(eve.parts.contacts.append(() => change)).rejects.toThrow("bad_log_entry")
  })

  test("processes that extend one log at once all succeed", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const links = await Promise.all(Array.from({ length: 6 }, () => paul.again().invite()))
    await Promise.all(links.map((link, index) => Person.join(link, `guest ${index}`)))
    expect(await paul.again().peers()).toHaveLength(6)
  })

  test("keys are private, and a damaged key file is named and never overwritten", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const [link, path] = [await paul.invite(), join(paul.home, "keys.json")]
    expect(statSync(path).mode & 0o077).toBe(0)
    const intact = readFileSync(path, "utf8")
    for (const damaged of ["", intact.slice(0, 90), intact.replace(/"d": "..../, '"d": "AAAA')]) {
      writeFileSync(path, damaged)
      expect(() => paul.again()).toThrow("damaged_file")
      await expect(Person.join(link, "other", paul.home)).rejects.toMatchObject({
        refusal: { code: "damaged_file", path },
      })
      expect(readFileSync(path, "utf8")).toBe(damaged)
    }
    writeFileSync(path, `\ufeff${intact.replaceAll("\n", "\r\n")}`)
    expect(await paul.again().peers()).toEqual([])
  })
})
