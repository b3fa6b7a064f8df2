import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test, vi } from "vitest"
import { Machine } from "../support/machine.ts"
import { sharedProject } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"
import { found, searchBy, sendMany, textsOf, threadBy, watchPages } from "./support.ts"

onEachDatabase((newRelay) => {
  test("any part of a word is found in any script, whatever its case or accents, and a query is only text", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const cases = {
      请检查数据库迁移: ["库", "迁移", "数据库", "移 请"],
      "Crème BRÛLÉE in Łódź": ["creme brulee", "RÈM", "lodz"],
      "ΟΔΟΣ Straße": ["οδοσ", "οδός", "STRASSE"],
      "배포 완료 🚀": ["배포", "🚀"],
      'x NOT "y*" (z:w) 100% a_b\\': ['"y*"', "NOT", "(z:w)", "%", "_", '"', "\\", "*"],
      "abcq qbcd": ["abc bcd"],
    }
    for (const text of Object.keys(cases)) await ana.send("ben", text)
    for (const [text, queries] of Object.entries(cases))
      for (const query of queries) expect(await found(ben, query), query).toEqual([text])
    for (const query of ["abcd", "库数", "creme OR 库", "cre*", "와", "NEAR(x y)", "'"])
      expect(await found(ben, query), query).toEqual([])
    await expect(searchBy(ben, " \0 ")).rejects.toThrow("at least one word")
  })

  test("a post is found by its room, and a diff by its files", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await gather("payments", ana, [ben])
    await ana.send("#payments", "a post")
    const folder = sharedProject()()
    writeFileSync(join(folder, "账单-ledger.ts"), "export {}\n")
    await ana.again(folder).send("ben", "a change", { slices: [{ kind: "diff" }] })
    expect(await found(ben, "#payments")).toEqual(["a post"])
    expect(await found(ben, "账单-ledger.ts")).toEqual(["a change"])
  })

  test("a slice names no file outside the project, and only as many as fit", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const folder = sharedProject()()
    for (let index = 0; index < 300; index++) writeFileSync(join(folder, `${"long-".repeat(20)}${index}`), "x\n")
    const path = join(scratchFolder("private"), "notes.txt")
    writeFileSync(path, "from elsewhere\n")
    const slices = [{ kind: "diff" as const }, { kind: "file" as const, path, humanAgrees: async () => true }]
    await ana.again(folder).send("ben", "both", { slices })
    const [diff, file] = (await ben.peek())[0].message.content.slices ?? []
    expect(diff.files?.length).toBeGreaterThan(50)
    expect(diff.files?.join("").length).toBeLessThan(8192)
    expect([file.label, file.files]).toEqual(["notes.txt", undefined])
  })

  test("an item's state and a sender's standing are as they are now", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const hit = async () => (await searchBy(ben.again(), "which port")).messages[0]
    await ana.account.messages.ask(
      { to: "ben", text: "which port?" },
      { timeoutSeconds: 0, over: new AbortController().signal },
    )
    const first = await hit()
    expect(first).toMatchObject({ item: { state: "open" }, standing: "peer" })
    await ben.account.messages.answer({ messageId: first.message.id, consent: yes, text: "8080" })
    await ana.account.peers.unpair("ben", yes)
    expect(await hit()).toMatchObject({ item: { state: "answered" }, standing: "former_peer" })
  })

  test("with the relay away or silent, a session and a command search the copy and say so", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ben.account.messages.ask(
      { to: "ana", text: "which port?" },
      { timeoutSeconds: 0, over: new AbortController().signal },
    )
    const { id } = (await ana.peek())[0].message
    await ana.account.messages.answer({ messageId: id, consent: yes, text: "port 8080" })
    const session = await ben.session()
    expect(await session.use("read", { search: "8080" })).not.toContain("may be behind")

    relay.wire.freeze(ben.id)
    expect(await searchBy(ben, "8080")).toMatchObject({ offline: "whole", messages: [{ from: "ana" }] })
    await relay.stop()
    expect(await session.use("read", { search: "8080" })).toMatch(/port 8080.*may be behind/s)
    expect(textsOf(await threadBy(ben.again(), id))).toEqual(["port 8080", "which port?"])
    const machine = new Machine()
    machine.env.CROSSTALK_HOME = ben.home
    expect(await machine.json("read", "--search", "8080")).toMatchObject([{ text: "port 8080" }])
    await expect(searchBy(ana.again(), "8080")).rejects.toMatchObject({ refusal: { code: "unreachable" } })
  })

  test("a long history is copied only as far as a search needs, and one that runs out of time says so", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ana.send("ben", "the needle")
    await sendMany(ana, "ben", 530)
    const fetched = watchPages(relay)
    expect(await found(ben, "filler")).toHaveLength(20)
    expect(fetched).toHaveLength(256)

    const realNow = performance.now.bind(performance)
    const clock = vi.spyOn(performance, "now").mockImplementationOnce(() => realNow() - 60_000)
    const partial = await searchBy(ben, "needle").finally(() => clock.mockRestore())
    expect(partial).toMatchObject({ messages: [], lookedAt: 256, timedOut: true })
    const rest = await searchBy(ben, "needle", partial.next)
    expect(rest).toMatchObject({ lookedAt: 275, next: undefined })
    expect(textsOf(rest)).toEqual(["the needle"])
    expect(await found(ben.again(), "needle")).toEqual(["the needle"])
    expect(fetched).toHaveLength(531)
  })
})
