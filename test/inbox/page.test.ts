import { expect, test } from "vitest"
import { look } from "../overlap/support.ts"
import { FIREFOX, launchFirefox } from "../support/browser.ts"
import { startInbox } from "../support/inbox.ts"
import { PNG } from "../support/png.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { gather, yes } from "../support/rooms.ts"
import { git, repository } from "../support/scratch.ts"
import { ask, button, confirm, expectCounts, expectTitles, inChromium, row, shown, told, view } from "./support.ts"

inChromium((newRelay, open) => {
  test("mail appears live and stays unread until Paul acts on it, and an ask waits for his answer", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const { url } = await startInbox(paul)
    const { page, complaints } = await open(url.replace("127.0.0.1", "localhost"))
    await page.getByText("No mail yet").waitFor()
    expect(page.url()).toBe(`${new URL(url).origin}/`)

    const { id } = await marie.send("paul", "The **migration** landed")
    await page.locator(".message strong", { hasText: "migration" }).waitFor()
    const over = new AbortController().signal
    const asking = marie.account.messages.ask({ to: "paul", text: "Which port does staging use?" }, { over })
    await row(page, "Which port").waitFor()
    await expect.poll(() => page.title()).toBe("(1) crosstalk")
    await expect.poll(() => page.locator(".heading h2").textContent()).toBe("The migration landed")
    expect([await marie.statusOf(id), (await paul.peek()).length]).toEqual(["stored", 2])
    expect(await marie.peers()).toMatchObject([{ online: true, sessions: [] }])

    await page.getByLabel("Your reply").fill("Thanks")
    await button(page, "Reply").click()
    await shown(page, "Stored for marie")
    expect([await marie.statusOf(id), await marie.readTexts()]).toEqual(["read", ["Thanks"]])
    await shown(page, "Read by marie")

    await row(page, "Which port").click()
    await shown(page, "Which port")
    expect(await button(page, "Reply").count()).toBe(0)
    await page.keyboard.press("r")
    await page.keyboard.type("8080")
    await page.keyboard.press("Control+Enter")
    expect(await asking).toMatchObject({ answer: { message: { content: { text: "8080" } } } })
    await shown(page, "Answered")
    await marie.readTexts()

    const staging = await ask(marie, "paul", "Deploy staging?", "deploy")
    await row(page, "deploy").click()
    await shown(page, "Deploy staging?")
    await page.getByLabel("Your reply").fill("Yes")
    await ask(marie, "paul", "Deploy production?", "deploy")
    await marie.account.messages.answer({ messageId: staging, outcome: "withdraw", consent: yes })
    await page.getByText("Choose what to act on").waitFor({ state: "attached" })
    await page.keyboard.press("Control+Enter")
    expect(await button(page, "Answer").count()).toBe(0)
    await page.getByLabel("Act on").selectOption({ label: "marie: Deploy production?" })
    await button(page, "Answer").click()
    await shown(page, "Answered")
    expect([await marie.readTexts(), complaints]).toEqual([["Yes"], []])

    await page.close()
    await expect.poll(async () => (await marie.peers())[0]?.online).toBe(false)
  })

  test.skipIf(!FIREFOX)(
    "in Firefox, mail appears live, a draft outlives a reload, and an ask is answered",
    async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      const firefox = await launchFirefox()
      try {
        const page = await firefox.newPage()
        const complaints: unknown[] = []
        page.on("pageerror", (error) => complaints.push(error))
        const sees = (selector: string, expected: string) =>
          expect.poll(() => page.$eval(selector, (each) => each.value ?? each.textContent)).toContain(expected)
        await page.goto((await startInbox(paul)).url)
        await sees(".list", "No mail yet")
        await ask(marie, "paul", "Which **port** does staging use?")
        await sees(".message strong", "port")
        await page.keyboard.press("r")
        await page.keyboard.type("8080")
        await page.reload()
        await sees("#reply", "8080")
        await page.click(".composer .primary")
        await sees(".message .answered", "Answered")
        expect(await marie.readTexts()).toEqual(["8080"])
        await page.type("#search", "STAGING")
        await expect.poll(() => page.evaluate(() => CSS.highlights.get("match")?.size)).toBeGreaterThan(0)
        expect(complaints).toEqual([])
      } finally {
        await firefox.close()
      }
    },
  )

  test("counts, threads, search and decisions are true however much mail there is", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const clone = sharedProject()
    const [his, hers] = [clone(), clone()]
    const decide = marie.again(hers).account.messages.decide
    await marie.send("paul", "Production is down", { intent: "blocking" })
    const old = await decide({ text: "Use UUIDv4", tell: "paul" })
    await paul.account.messages.answer({
      messageId: await ask(marie, "paul", "Which zebra?"),
      text: "That one",
      consent: yes,
    })
    await marie.send("paul", `Step 0\n\n${"Filler.\n\n".repeat(60)}The CAFÉ needle`, { thread: "build" })
    await Promise.all(Array.from({ length: 114 }, (_, n) => marie.send("paul", `Step ${n + 1}`, { thread: "build" })))
    await Promise.all(Array.from({ length: 182 }, (_, n) => marie.send("paul", `Note ${n}`)))
    await decide({ text: "Use UUIDv7", supersedes: old.id, tell: "paul" })
    await paul.again(his).account.messages.decide({ text: "Zebras are striped" })
    const { page, complaints } = await open((await startInbox(paul, undefined, { cwd: his })).url)
    const search = (words: string) => page.getByLabel("Search all mail").fill(words)

    await expectCounts(page, [300, 1, 0])
    await expect.poll(() => page.locator(".row .title").first().textContent()).toBe("Production is down")
    await shown(page, "Production is down")
    await expect
      .poll(async () => {
        await page.locator(".rows").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight))
        return page.locator(".row").count()
      })
      .toBe(187)
    await row(page, "build").click()
    await button(page, "14 later messages").click()
    await expect.poll(() => page.locator(".message").count()).toBe(115)

    await search("cafe")
    await row(page, "The CAFÉ needle").click()
    const matchInSight = () => {
      const pane = document.querySelector(".messages")
      const match = [...(CSS.highlights.get("match") ?? [])].find((range) => pane?.contains(range.startContainer))
      const top = (match as Range | undefined)?.getBoundingClientRect().top ?? 0
      return top > 0 && top < (pane?.getBoundingClientRect().bottom ?? 0) && String(match)
    }
    await expect.poll(() => page.evaluate(matchInSight)).toBe("CAFÉ")
    await search("zebra")
    await expectTitles(page, ["Which zebra?", "Zebras are striped"])
    expect(await row(page, "Which zebra?").textContent()).toContain("Answered")
    await search("uuidv4")
    await row(page, "Use UUIDv4").getByText("Replaced").waitFor()

    await view(page, "Decisions").click()
    await expectTitles(page, ["Use UUIDv7", "Use UUIDv4", "Zebras are striped"])
    await button(page, "Use UUIDv4 (marie)").click()
    await button(page, "Use UUIDv7 (marie)").waitFor()
    await button(page, "Mark read").click()
    await expectCounts(page, [299, 1, 0])

    await view(page, "Inbox").click()
    await confirm(page, "Mark all read")
    await expectCounts(page, [0, 0, 0])
    expect(await paul.peek()).toEqual([])
    await marie.send("paul", "One more")
    await button(page, "Unread").click()
    await expectTitles(page, ["One more"])
    await paul.readTexts()
    await page.getByText("Nothing is unread").waitFor()
    expect(complaints).toEqual([])
  })

  test("what waits is what can be acted on, and Paul starts, withdraws and unsends mail of his own", async () => {
    const { paul, marie, li } = await (await newRelay()).paired("paul", "marie", "li")
    await gather("beta", paul, [marie, li])
    await marie.account.messages.handOff({ to: "#beta", text: "Rewrite the docs" })
    await ask(marie, "paul", "Hers?", "both")
    await ask(paul, "marie", "His?", "both")
    const question = await li.send("paul", "Lunch?", { intent: "question" })
    const { page, complaints } = await open((await startInbox(paul)).url)
    const start = async (to: string, as: string, text: string): Promise<void> => {
      await button(page, "New message").click()
      await page.getByLabel("To", { exact: true }).fill(to)
      await page.getByLabel("Send as").selectOption(as)
      await page.getByLabel("Your message").fill(text)
      await button(page, "Send").click()
      await page.locator(".message", { hasText: text }).waitFor()
    }

    await expectCounts(page, [3, 3, 1])
    await row(page, "Rewrite the docs").click()
    await button(page, "Decline").click()
    await shown(page, "Left to others")
    expect(await button(page, "Accept").count()).toBe(0)
    await paul.send("li", "Yes", { replyTo: question.id })
    await paul.readTexts()
    await expectCounts(page, [0, 1, 1])

    await view(page, "Waiting on others").click()
    await expectTitles(page, ["both"])
    await page.getByLabel("Your reply").fill("Half a thou")
    await button(page, "Withdraw").click()
    await button(page, "Cancel").click()
    await confirm(page, "Withdraw")
    await page.getByText("You wait on nobody").waitFor()
    expect(await page.getByLabel("Your reply").inputValue()).toBe("Half a thou")
    expect((await marie.readTexts()).join()).not.toContain("Half")

    const { id } = await marie.account.messages.handOff({ to: "#beta", text: "Fix the build" })
    await expectCounts(page, [1, 2, 0])
    await li.account.messages.answer({ messageId: id, outcome: "accept", consent: yes })
    await expectCounts(page, [1, 1, 0])

    await li.readTexts()
    await start("li", "Ask", "Which region?")
    await start("li", "Question", "Any news?")
    await expectTitles(page, ["Any news?", "Which region?"])
    await start("#beta", "Message", "Sent by mistake")
    await confirm(page, "Unsend")
    await told(page, "Deleted for")
    await shown(page, "There is nothing to show")
    expect((await li.peek()).map(({ message }) => [message.kind, message.intent])).toEqual([
      ["ask", "question"],
      ["message", "question"],
    ])
    const mistake = await li.send("paul", "Wrong person")
    await view(page, "Inbox").click()
    await row(page, "Wrong person").waitFor()
    await li.account.messages.unsend(mistake.id)
    await row(page, "Wrong person").waitFor({ state: "detached" })
    await view(page, "beta").click()
    await expectTitles(page, ["Fix the build", "Rewrite the docs"])
    await paul.account.rooms.leave("beta")
    await shown(page, "you are not in this room")
    expect([await button(page, "Mute").count(), await button(page, "Reply").count(), complaints]).toEqual([0, 0, []])
  })

  test("a reply leaves unread what came while it was typed, and a draft outlives its thread and another tab", async () => {
    const { paul, marie, li } = await (await newRelay()).paired("paul", "marie", "li")
    await marie.send("paul", "Deploying now", { thread: "deploy" })
    const { url } = await startInbox(paul)
    const { page, complaints } = await open(url)
    const reply = page.getByLabel("Your reply")
    await reply.fill("Good luck")
    await marie.send("paul", "It broke production", { thread: "deploy", intent: "blocking" })
    await shown(page, "It broke production")
    await button(page, "Reply").click()
    await told(page, "Sent to marie")
    expect(await paul.readTexts()).toEqual(["It broke production"])

    await reply.fill("x".repeat(1024 * 1024))
    await button(page, "Reply").click()
    await told(page, "too long")
    await reply.fill("On it")
    const { page: other } = await open(url)
    // A headless browser gives every tab the focus, so it never fires this itself.
    const onReturningTo = (tab) =>
      tab.evaluate(() => dispatchEvent(new Event("focus"))).then(() => tab.getByLabel("Your reply").inputValue())
    await expect.poll(() => onReturningTo(other)).toBe("On it")
    await other.getByLabel("Your reply").fill("On it, rolling back")
    await expect.poll(() => onReturningTo(page)).toBe("On it, rolling back")

    const question = await paul.send("marie,li", "Who has the pager?", { intent: "question" })
    await expectCounts(page, [0, 0, 1])
    await li.account.messages.reply(question.id, "I do")
    await expectCounts(page, [1, 0, 0])
    expect(await row(page, "I do").textContent()).not.toContain("Question")
    await marie.send("paul", "Which pager?", { replyTo: question.id, intent: "question" })
    await expectCounts(page, [2, 1, 0])
    const lone = await li.send("paul", "Wrong person")
    await row(page, "Wrong person").click()
    await shown(page, "Wrong person")
    await reply.fill("A long answer")
    await li.account.messages.unsend(lone.id)
    expect([await page.getByLabel("What you had written").inputValue(), complaints]).toEqual(["A long answer", []])
  })

  test("a colleague's conflicting edit shows on People while it is open", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const clone = sharedProject()
    const [his, hers] = [clone(), clone()]
    write(his, { "app.js": "one\nzwei\nthree\n", "new.js": "his\n" })
    write(hers, { "new.js": "his\n" })
    await look(marie, hers)
    const { page } = await open((await startInbox(paul, undefined, { cwd: his })).url)
    await view(page, "People").click()
    await page.locator(".overlaps").waitFor()

    write(hers, { "app.js": "one\n2\nthree\n" })
    await look(marie, hers)
    await expect.poll(() => page.locator(".overlaps").textContent()).toContain("1 in conflict")
  })

  test("a handoff shows its whole diff, its commits and its picture, and Mark done can keep the code back", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const clone = sharedProject("api", { "run.bat": "one\n", "end.txt": "end\n" })
    const [his, hers] = [clone(), clone()]
    commit(hers, "Use CRLF\n\ncmd.exe needs it.", { "run.bat": "one\r\n" })
    commit(hers, "Add a long file", { "long.txt": "line\n".repeat(1500) })
    write(hers, { "end.txt": "end", "shot.png": PNG })
    const slices = [{ kind: "diff" }, { kind: "file", path: "shot.png" }] as const
    const { id } = await marie
      .again(hers)
      .account.messages.handOff({ to: "paul", text: "Finish it", slices: [...slices] })
    const unpushed = repository("solo")
    git(unpushed, "remote", "remove", "origin")
    commit(unpushed, "Start", { "a.txt": "a\n" })
    const solo = await marie.again(unpushed).account.messages.handOff({ to: "paul", text: "Nothing is pushed" })
    const { page, complaints } = await open((await startInbox(paul, undefined, { cwd: his })).url)

    await shown(page, `crosstalk take ${solo.id}`)
    await row(page, "Finish it").click()
    await shown(page, "\\ No newline at end of file")
    await shown(page, "+one^M")
    expect(await page.locator(".file", { hasText: "long.txt" }).textContent()).toContain("+1500")
    await button(page, "Show more (501 lines left)").waitFor()
    await page.getByText("as a git bundle").click()
    await expect
      .poll(() => page.locator(".commit p").allTextContents())
      .toEqual(["Add a long file", "Use CRLF\n\ncmd.exe needs it."])
    await expect
      .poll(() => page.getByAltText("shot.png").evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBe(1)

    const scrolled = () => page.locator(".messages").evaluate((pane) => pane.scrollTop)
    await page.getByText("+line").nth(300).scrollIntoViewIfNeeded()
    const before = await scrolled()
    await marie.send("paul", "One more thing", { replyTo: id })
    await button(page, "More below").waitFor()
    expect(await scrolled()).toBe(before)
    await expect.poll(() => page.evaluate(() => history.state?.spot.offset)).toBe(before)
    await page.reload()
    await expect.poll(scrolled).toBe(before)

    await button(page, "Accept").click()
    await shown(page, "Accepted by paul")
    write(his, { "private.txt": "mine\n" })
    await page.getByLabel("Send my changes back").uncheck()
    await button(page, "Mark done").click()
    await expect
      .poll(async () => (await marie.peek()).map(({ message }) => [message.outcome, message.content.slices]))
      .toEqual([
        ["accept", undefined],
        ["done", undefined],
      ])
    expect(complaints).toEqual([])
  })

  test("hostile text stays text, loads nothing, and cannot join someone else's thread", async () => {
    const { paul, marie, eve } = await (await newRelay()).paired("paul", "marie", "eve")
    const markup = '<img src="http://example.com/a" onerror="alert(1)"><script>alert(2)</script>'
    const text = [
      markup,
      "![pixel](http://example.com/pixel.png)",
      "[run](javascript:alert(3)) [data](data:text/html,x) [here](/api/focus)",
      "[https://bank.example](https://example.org/login)",
      "<https://a.example/%E2%80%AEgnp.exe> <https://xn--pple-43d.example> <https://bank.example@evil.example>",
      "[unseen]: http://example.com/for-the-agent",
      "safe\u202egnp.exe &#x202e;",
      "W".repeat(2000),
      "rm build/*.o dist/*.js",
    ].join("\n\n")
    const folder = sharedProject()()
    write(folder, { "<img src=x>.html": `${markup}\n` })
    const stars = `${"*".repeat(8000)}a${"*".repeat(8000)}`
    await marie.send("paul", stars, { thread: markup })
    await marie.send("paul", "Marie's own words", { thread: markup })
    await eve.again(folder).send("paul", text, { thread: markup, fromAgent: markup, slices: [{ kind: "diff" }] })
    const { url } = await startInbox(paul)
    const { page, requested, complaints } = await open(url)
    await page.locator(".diff .insert", { hasText: markup }).waitFor()

    const received = await page.locator(".message .prose").textContent()
    for (const words of [
      markup,
      "build/*.o dist/*.js",
      "javascript:alert(3)",
      "for-the-agent",
      "safe\\u{202e}gnp.exe &#x202e;",
    ])
      expect(received).toContain(words)
    expect(received).toContain("https://bank.example (example.org)")
    expect(received).toContain(
      "https://a.example/%E2%80%AEgnp.exe https://xn--pple-43d.example https://bank.example@evil.example (evil.example)",
    )
    expect(await page.locator("main :is(img, script, a:not([href^=http]))").count()).toBe(0)
    await expect
      .poll(() => Promise.all([page.locator(".row").count(), page.locator(".message").count()]))
      .toEqual([2, 1])
    expect(await page.locator(".message").evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0)
    expect(new Set(requested.map((each) => new URL(each).origin))).toEqual(new Set([new URL(url).origin]))
    await row(page, "Marie's own words").click()
    await expect.poll(() => page.locator(".prose").allTextContents()).toEqual([stars, "Marie's own words"])
    expect(complaints).toEqual([])
  })
})
