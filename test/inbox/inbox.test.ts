import { once } from "node:events"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { request } from "node:http"
import { dirname, join } from "node:path"
import { formatLink, installCommands, parseLink } from "@crosstalk/protocol"
import type { Browser, Locator, Page } from "playwright-core"
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest"
import type { Snapshot } from "../../apps/inbox/src/view.ts"
import { createServer } from "../../apps/relay/src/http.ts"
import { joinPage } from "../../apps/relay/src/join-page.ts"
import { CHROMIUM, launchBrowser, openTab, startInbox } from "../support/browser.ts"
import { stop } from "../support/machine.ts"
import { sharedProject, write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"
import { repository, scratchFolder } from "../support/scratch.ts"

const NO_BROWSER = "Chromium is not on the PATH, so the inbox page is not tested in a browser."
if (!CHROMIUM) console.warn(NO_BROWSER)

let browser: Browser
beforeAll(async () => {
  if (CHROMIUM) browser = await launchBrowser()
})
afterAll(() => browser?.close())

const button = (within: Page | Locator, name: string): Locator => within.getByRole("button", { name, exact: true })
const row = (page: Page, hasText: string): Locator => page.locator(".row", { hasText })
const shown = (page: Page, text: string): Promise<void> => page.locator(".reader").getByText(text).first().waitFor()
const told = (page: Page, text: string): Promise<void> => page.getByRole("status").getByText(text).waitFor()

async function statusOf(url: string, method: string, headers: Record<string, string>): Promise<number> {
  const [response] = await once(request(url, { method, headers }).end(), "response")
  return response.resume().statusCode
}

onEachDatabase(
  (newRelay) => {
    test("the server answers only its own host and origin, with its token, and a ticket works once", async () => {
      const { paul } = await (await newRelay()).paired("paul")
      const bin = scratchFolder("bin")
      const opened = join(bin, "opened")
      for (const opener of ["xdg-open", "open"])
        writeFileSync(join(bin, opener), `#!/bin/sh\necho "$@" > ${opened}.new && mv ${opened}.new ${opened}`, {
          mode: 0o755,
        })
      const { url, child } = await startInbox(paul, [], { PATH: `${bin}:${dirname(process.execPath)}:/bin` })
      const { origin, port, hash } = new URL(url)
      const bearer = (fragment: string) => ({ authorization: `Bearer ${fragment.replace("#", "")}` })
      const look = (headers: Record<string, string>) => statusOf(`${origin}/api/snapshot`, "GET", headers)

      expect({
        right: await look(bearer(hash)),
        noToken: await look({}),
        wrongToken: await look(bearer(hash.slice(0, -1))),
        otherHost: await look({ ...bearer(hash), host: `example.com:${port}` }),
        otherPort: await look({ ...bearer(hash), origin: "http://127.0.0.1:1" }),
        postWithoutOrigin: await statusOf(`${origin}/api/focus`, "POST", bearer(hash)),
        postWithoutToken: await statusOf(`${origin}/api/focus`, "POST", { origin }),
      }).toEqual({
        ...{ right: 200, noToken: 401, wrongToken: 401 },
        ...{ otherHost: 403, otherPort: 403, postWithoutOrigin: 403, postWithoutToken: 401 },
      })
      expect((await fetch(origin)).headers.get("content-security-policy")).toMatch(/^default-src 'none';(?!.*unsafe)/)

      await expect.poll(() => existsSync(opened)).toBe(true)
      const ticket = bearer(new URL(readFileSync(opened, "utf8")).hash)
      const enter = () => fetch(`${origin}/enter`, { method: "POST", headers: { ...ticket, origin } })
      expect(await look(ticket)).toBe(401)
      const { token } = await (await enter()).json()
      expect(await look(bearer(token))).toBe(200)
      expect([(await enter()).status, await look(bearer(token)), await look(bearer(hash))]).toEqual([401, 401, 200])

      await stop(child, "SIGINT")
      expect(child.exitCode).toBe(0)

      // An opener that fails, once someone else has used its ticket.
      const [seen, fail] = [join(bin, "seen"), join(bin, "fail")]
      const failing = `echo "$@" > ${seen}.new; mv ${seen}.new ${seen}; for n in $(seq 200); do [ -e ${fail} ] || sleep 0.1; done; exit 1`
      for (const opener of ["xdg-open", "open"]) writeFileSync(join(bin, opener), `#!/bin/sh\n${failing}`)
      await startInbox(paul, [], { PATH: `${bin}:${dirname(process.execPath)}:/bin:/usr/bin` })
      await expect.poll(() => existsSync(seen)).toBe(true)
      const second = new URL(readFileSync(seen, "utf8"))
      const headers = { ...bearer(second.hash), origin: second.origin }
      const taken = await (await fetch(`${second.origin}/enter`, { method: "POST", headers })).json()
      const lookAgain = () => statusOf(`${second.origin}/api/snapshot`, "GET", bearer(taken.token))
      expect(await lookAgain()).toBe(200)
      writeFileSync(fail, "")
      await expect.poll(lookAgain).toBe(401)
    })

    test("a reply goes to the room or the session that wrote, and one with a secret is refused", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      await gather("beta", paul, [marie])
      const [api] = await Promise.all(["api", "web"].map((name) => paul.session({ name })))
      await api.call("send", { to: "me/web", text: "Built" })
      await marie.send("#beta", "Shipping")
      const [own, post] = (await paul.peek(true)).map(({ message }) => message.id)
      const { origin, hash } = new URL((await startInbox(paul)).url)
      const headers = { origin, authorization: `Bearer ${hash.slice(1)}`, "content-type": "application/json" }
      const reply = async (id: string, text: string) =>
        (await fetch(`${origin}/api/reply`, { method: "POST", headers, body: JSON.stringify({ id, text }) })).json()

      expect((await reply(post, `ghp_${"a1B2c3".repeat(6)}`)).message).toContain("secret")
      expect(await reply(post, "Go")).toEqual({ notice: "Sent to #beta." })
      expect(await reply(own, "Good")).toEqual({ notice: "Sent to me/api." })

      const { messages }: Snapshot = await (await fetch(`${origin}/api/snapshot`, { headers })).json()
      const good = messages.find(({ text }) => text === "Good")
      expect(good).toMatchObject({ own: true, unread: false, party: "me" })
      expect(await reply(good?.id ?? "", "Ship it")).toEqual({ notice: "Sent to me/api." })
      expect([await marie.readTexts(), await paul.readTexts(true)]).toEqual([["Go"], ["Good", "Ship it"]])
    })

    describe.skipIf(!CHROMIUM)("in Chromium", () => {
      test("mail appears live and stays unread until Paul acts on it", async () => {
        const { paul, marie } = await (await newRelay()).paired("paul", "marie")
        const { page, complaints } = await openTab(browser, (await startInbox(paul)).url)
        await page.getByText("No mail yet").waitFor()
        expect(new URL(page.url()).hash).toBe("")

        const { id } = await marie.send("paul", "The **migration** landed")
        await page.locator(".message strong", { hasText: "migration" }).waitFor()
        const noWait = { timeoutSeconds: 0, over: new AbortController().signal }
        await marie.account.messages.ask({ to: "paul", text: "Which port does staging use?" }, noWait)
        await row(page, "Which port").waitFor()
        await expect.poll(() => page.title()).toBe("(1) crosstalk")
        expect(await page.locator(".heading h2").textContent()).toBe("The migration landed")
        expect([await marie.statusOf(id), (await paul.peek()).length]).toEqual(["stored", 2])

        await page.getByLabel("Your reply").fill("Thanks")
        await button(page, "Reply").click()
        await shown(page, "Stored for marie")
        expect(await marie.statusOf(id)).toBe("read")

        await page.keyboard.press("k")
        await shown(page, "Which port")
        await page.keyboard.press("r")
        await page.keyboard.type("8080")
        await page.keyboard.press("Control+Enter")
        await shown(page, "Answered")
        expect([await marie.readTexts(), await paul.peek()]).toEqual([["Thanks", "8080"], []])
        await shown(page, "Read by marie")

        const asked = (text: string) => marie.account.messages.ask({ to: "paul", text, thread: "deploy" }, noWait)
        await asked("Deploy staging?")
        await row(page, "deploy").click()
        await page.getByLabel("Your reply").fill("Yes")
        const [staging] = await paul.peek()
        await asked("Deploy production?")
        const consent = async (): Promise<void> => {}
        await marie.account.messages.answer({
          messageId: staging?.message.id ?? "",
          outcome: "withdraw",
          text: "",
          consent,
        })
        await page.getByText("Choose what to act on").waitFor({ state: "attached" })
        await page.keyboard.press("Control+Enter")
        expect(await button(page, "Answer").count()).toBe(0)
        await page.getByLabel("Act on").selectOption({ label: "marie: Deploy production?" })
        await button(page, "Answer").click()
        await shown(page, "Answered")
        expect(await marie.readTexts()).toEqual(["Yes"])

        await page.keyboard.press("Escape")
        await page.keyboard.press("/")
        await page.keyboard.type("MIGRATION")
        await expect.poll(() => page.locator(".row .title").allTextContents()).toEqual(["The migration landed"])
        expect(complaints).toEqual([])
      })

      test("Paul settles handoffs and invitations, sees decisions and sessions, mutes and focuses", async () => {
        const { paul, marie } = await (await newRelay()).paired("paul", "marie")
        const folder = sharedProject()()
        write(folder, { "app.js": "one\n2\nthree\n" })
        const { account, parts } = marie.again(folder)
        const retry = await account.messages.handOff({ to: "paul", text: "Finish the retry logic", left: "tests" })
        const docs = await account.messages.handOff({ to: "paul", text: "Rewrite the docs", slices: [] })
        await account.messages.decide({ text: "Use UUIDv7", rationale: "they sort", tell: "paul" })
        for (const name of ["beta", "gamma"]) {
          await account.rooms.create(name, false)
          await account.rooms.invite(name, "paul")
        }
        await marie.session({ folder: repository("shop"), name: "checkout" })
        const { page, complaints } = await openTab(browser, (await startInbox(paul)).url)
        const settle = async (title: string, choice: string, result: string): Promise<void> => {
          await row(page, title).click()
          await button(page, choice).click()
          await shown(page, result)
        }

        await settle("retry logic", "Accept", "Accepted by paul")
        await page.locator(".diff .insert", { hasText: "+2" }).waitFor()
        const colour = (line: string) => page.locator(line).evaluate((each) => getComputedStyle(each).backgroundColor)
        const light = [await colour(".insert"), await colour(".delete")]
        await page.emulateMedia({ colorScheme: "dark" })
        expect(new Set([...light, await colour(".insert"), await colour(".delete")]).size).toBe(4)
        await settle("Rewrite the docs", "Decline", "Declined")
        const stateOf = async ({ id }: { id: string }) => (await parts.inbox.get(id)).item?.state
        expect([await stateOf(retry), await stateOf(docs)]).toEqual(["accepted", "declined"])
        await settle("#beta", "Accept", "Choose a thread")
        await settle("#gamma", "Decline", "Choose a thread")
        expect(await paul.account.rooms.list()).toMatchObject([{ name: "beta", pending: false }])

        await page.keyboard.press("4")
        await shown(page, "they sort")
        await button(page, "Mark read").click()
        await told(page, "Marked read")
        expect(await paul.peek()).toEqual([])

        await page.keyboard.press("5")
        const card = page.getByRole("article", { name: "marie" })
        await expect.poll(() => card.textContent()).toMatch(/\d\d:\d\d there.*checkout.*acme\/shop · main.*Idle/)
        expect(await card.textContent()).not.toContain("Cannot be woken")
        await marie.session({ name: "hookless", wake: "hooks" })
        await expect.poll(() => card.textContent()).toMatch(/hookless\s*test-host\s*Cannot be woken/)
        await button(card, "Mute").click()
        await button(card, "Until I unmute").click()
        await told(page, "Muted marie")
        await button(page, "Focus").click()
        await button(page, "For 2 hours").click()
        await told(page, "Focus is on")
        await paul.parts.contacts.sync()
        expect(paul.account.attention.view()).toMatchObject({ muted: [{ who: "marie" }], focusUntil: expect.any(Date) })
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
        ].join("\n\n")
        const folder = sharedProject()()
        write(folder, { "<img src=x>.html": `${markup}\n` })
        await marie.send("paul", "Marie's own words", { thread: markup })
        await eve.again(folder).send("paul", text, { thread: markup, fromAgent: markup, slices: [{ kind: "diff" }] })
        const { url } = await startInbox(paul)
        const { page, requested, complaints } = await openTab(browser, url)
        await page.locator(".diff .insert", { hasText: markup }).waitFor()

        const received = await page.locator(".message .prose").textContent()
        for (const words of [markup, "javascript:alert(3)", "for-the-agent", "safe\\u{202e}gnp.exe &#x202e;"])
          expect(received).toContain(words)
        expect(received).toContain("https://bank.example (example.org)")
        expect(received).toContain(
          "https://a.example/%E2%80%AEgnp.exe https://xn--pple-43d.example https://bank.example@evil.example (evil.example)",
        )
        expect(await page.locator("main :is(img, script, a:not([href^=http]))").count()).toBe(0)
        expect([await page.locator(".row").count(), await page.locator(".message").count()]).toEqual([2, 1])
        expect(await page.locator(".message").evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0)
        expect(new Set(requested.map((each) => new URL(each).origin))).toEqual(new Set([new URL(url).origin]))
        expect(complaints).toEqual([])
      })

      test("a narrow page says when it is locked, offline or stopped, and keeps a draft", async () => {
        const relay = await newRelay()
        const { paul, marie } = await relay.paired("paul", "marie")
        await marie.send("paul", "Lunch?")
        const { url, child } = await startInbox(paul)
        const { page } = await openTab(browser, new URL(url).origin, { viewport: { width: 375, height: 700 } })
        await page.getByText("This inbox is locked").waitFor()
        await page.goto(url)
        await row(page, "Lunch?").waitFor()
        await page.reload()
        await row(page, "Lunch?").click()
        await page.getByLabel("Your reply").fill("Yes")
        expect(await row(page, "Lunch?").isVisible()).toBe(false)
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375)

        await relay.stop()
        await page.getByRole("alert").getByText("Offline.").waitFor()
        await shown(page, "Lunch?")
        expect(await button(page, "Reply").isDisabled()).toBe(true)
        await relay.start()
        await button(page, "Reply").click()
        await told(page, "Sent to marie")
        expect(await marie.readTexts()).toEqual(["Yes"])

        await stop(child)
        await page.getByRole("alert").getByText("The inbox is not running").waitFor()
      })

      test("earlier mail is reached by looking further back, and a search hit brings its thread", async () => {
        const { paul, marie } = await (await newRelay()).paired("paul", "marie")
        const { id } = await marie.send("paul", "The oldest question")
        await paul.send("marie", "An early reply", { replyTo: id })
        await Promise.all(Array.from({ length: 205 }, (_, n) => marie.send("paul", `Step ${n}`, { thread: "build" })))
        const { page } = await openTab(browser, (await startInbox(paul)).url)
        await row(page, "build").waitFor()
        expect(await page.locator(".row").count()).toBe(1)

        await page.getByLabel("Search all mail").fill("early")
        await row(page, "An early reply").click()
        await shown(page, "The oldest question")
        await page.getByLabel("Search all mail").fill("")
        await button(page, "Look further back").click()
        await row(page, "The oldest question").waitFor()
      })
    })
  },
  ["embedded"],
)

test.skipIf(!CHROMIUM)("the join page shows the command, and keeps the secret and the shell out of it", async () => {
  const server = createServer(process.stderr, {
    trustedProxies: [],
    publicUrls: ["https://example.com/tools/crosstalk"],
  }).register(joinPage)
  const heard: string[] = []
  server.server.on("request", ({ url, rawHeaders }) => heard.push(`${url} ${rawHeaders}`))
  const address = `${await server.listen({ host: "127.0.0.1", port: 0 })}/tools/crosstalk/join`
  onTestFinished(() => server.close())
  const secret = `1${"ab".repeat(48)}`
  const { page, requested, complaints } = await openTab(browser, `${address}#${secret}`)

  const commands = installCommands(address.replace("/join", ""), undefined, `${address}#${secret}`)
  expect(await page.locator("pre").allTextContents()).toEqual([commands.posix, commands.powershell])
  await page.goto(`${address}#${secret.slice(0, 60)}`)
  await page.getByText("cut short").waitFor()
  expect(await page.locator("pre").allTextContents()).toEqual(["", ""])
  expect({ requested, complaints }).toEqual({ requested: [address], complaints: [] })
  expect(heard.join()).not.toContain(secret)

  const wrapped = `#${secret.slice(0, 40)}%0A%3E%20${secret.slice(40)}`
  const spellings = [`#${secret}$(id)`, `/#${secret}).`, wrapped, `*${secret}`].map((end) => address + end)
  for (const spelling of [...spellings, `${address}#${secret}`.toUpperCase(), `${address}%23${secret}`]) {
    await page.goto(spelling)
    expect(formatLink(parseLink(spelling))).toBe(`${address}#${secret}`)
    await expect.poll(() => page.locator("#posix").textContent(), { message: spelling }).toBe(commands.posix)
  }
  expect(await page.locator("footer").innerText()).not.toContain("nowhere")
  expect((await fetch(`${address}ery`)).status).toBe(404)
})
