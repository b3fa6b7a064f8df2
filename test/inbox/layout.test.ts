import axe from "axe-core"
import type { Page } from "playwright-core"
import { expect, test } from "vitest"
import { look } from "../overlap/support.ts"
import { startInbox } from "../support/inbox.ts"
import { Person } from "../support/person.ts"
import { sharedProject, write } from "../support/project.ts"
import { gather, joinBy, yes } from "../support/rooms.ts"
import { repository } from "../support/scratch.ts"
import { ask, button, confirm, expectTitles, inChromium, row, shown, told, view } from "./support.ts"

/** The texts of what lies partly outside its `container` or the window, or has been squeezed or cut short. */
function cutOff(page: Page, selector: string, container: string): Promise<(string | null)[]> {
  return page.locator(selector).evaluateAll(
    (elements, outer) =>
      elements
        .filter((each) => {
          const { right, width } = each.getBoundingClientRect()
          const edge = Math.min(innerWidth, each.closest(outer)?.getBoundingClientRect().right ?? 0)
          return right > edge || width < 6 || each.scrollWidth > each.clientWidth + 1
        })
        .map(({ textContent }) => textContent),
    container,
  )
}

async function violations(page: Page): Promise<string[]> {
  const found: string[] = []
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })")
    found.push(
      ...violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${colorScheme} ${id}: ${html} ${failureSummary}`),
      ),
    )
  }
  return found
}

inChromium((newRelay, open) => {
  test("with long names every screen fits at each width, and passes axe in both themes", async () => {
    const { paul, li } = await (await newRelay()).paired("paul", "li")
    const marie = await Person.join(await paul.invite(), "Marie-Antoinette de la Tour d'Auvergne")
    await gather("beta", marie, [paul])
    const eve = await joinBy(await marie.invite({ room: "beta" }), "eve")
    await paul.parts.contacts.sync()
    await paul.account.attention.mute("eve")
    await paul.account.attention.trust("li", "answer", yes)
    await eve.send("#beta", "مرحبا بكم، main جاهز")
    await li.account.rooms.create("gamma", false)
    await li.account.rooms.invite("gamma", "paul")
    const asked = await ask(paul, "li", "Which region?")
    await li.account.messages.answer({ messageId: asked, text: "eu-west", standIn: true, consent: yes })
    const clone = sharedProject()
    const [folder, his] = [clone(), clone()]
    write(folder, { "app.js": "one\n2\nthree\n" })
    write(his, { "app.js": "one\nzwei\nthree\n" })
    for (const { parts } of [paul, marie]) await parts.contacts.sync()
    await look(marie, folder)
    const { id } = await eve
      .again(folder)
      .account.messages.handOff({ to: "#beta", text: "Finish the retry logic", left: "tests" })
    await paul.account.messages.answer({ messageId: id, outcome: "accept", consent: yes })
    await eve.send("#beta", "Thanks, and see [this](https://example.com)", { replyTo: id })
    const { page, complaints } = await open((await startInbox(paul, undefined, { cwd: his })).url, {
      viewport: { width: 1280, height: 800 },
    })
    await page.evaluate(axe.source)

    await page.locator(".diff .insert").waitFor()
    await expect.poll(() => row(page, "retry logic").locator(".badge").count()).toBe(3)
    expect(await cutOff(page, ".row :is(b, .badge, time, .dot)", ".row")).toEqual([])
    expect(await violations(page)).toEqual([])
    await row(page, "مرحبا").click()
    await shown(page, "جاهز")
    await page.locator(".message").getByText("Muted").waitFor()
    await expect
      .poll(() => page.locator(".prose p:dir(rtl), .row .title:dir(rtl), .heading h2:dir(rtl)").count())
      .toBe(3)
    await row(page, "Which region?").click()
    await shown(page, "A stand-in wrote this")
    await row(page, "#gamma").click()
    await shown(page, "invites you")
    expect(await violations(page)).toEqual([])
    await button(page, "Accept").click()
    await view(page, "gamma").waitFor()
    await button(page, "New message").click()
    expect(await violations(page)).toEqual([])

    await page.keyboard.press("Escape")
    await page.keyboard.press("5")
    const card = page.getByRole("article", { name: "Marie-Antoinette" })
    const branch = "feature/PAY-1234-retry-webhooks-with-exponential-backoff"
    await marie.session({ folder: repository("shop", undefined, branch), name: "checkout", wake: "hooks" })
    await expect
      .poll(() => card.textContent())
      .toMatch(/\d:\d\d.* there.*checkout.*acme\/shop · feature.*test-host.*Cannot be woken/)
    await card.getByText("You both change 1 file").click()
    await card.getByText("app.js Conflict").waitFor()
    await button(card, "Mute").click()
    await button(card, "For 1 day").click()
    await card.getByText(/^Muted until \S/).waitFor()
    await button(page, "Focus").click()
    await button(page, "For 2 hours").click()
    await told(page, "Focus is on")
    await page.getByRole("article", { name: "eve", exact: true }).getByText("Muted").waitFor()
    expect(await violations(page)).toEqual([])
    await confirm(page.getByRole("article", { name: "li", exact: true }), "Distrust")
    await expect.poll(() => paul.account.attention.view().trusted).toEqual([])

    for (const width of [1280, 768, 390]) {
      await page.setViewportSize({ width, height: 800 })
      expect(await cutOff(page, ".card .who :is(b, small, .badge)", ".card")).toEqual([])
      expect(await cutOff(page, ".views button", ".app")).toEqual([])
    }
    for (const name of ["Inbox", "On you", "On others", "Decisions", "People"]) {
      const { width = 0, height = 0 } = (await view(page, name).boundingBox()) ?? {}
      const isNamed = await view(page, name).locator(".short").isVisible()
      expect([name, isNamed, Math.min(width, height) >= 44]).toEqual([name, true, true])
    }
    await view(page, "Inbox").click()
    await row(page, "retry logic").click()
    await page.locator(".diff .insert").waitFor()
    expect([
      await row(page, "retry logic").isVisible(),
      await page.evaluate(() => document.documentElement.scrollWidth),
    ]).toEqual([false, 390])
    expect(await violations(page)).toEqual([])
    await view(page, "Inbox").click()
    await row(page, "retry logic").waitFor()
    expect(complaints).toEqual([])
  })

  test("the keyboard opens a thread, gives the focus back, and steps through what still waits", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await marie.send("paul", "Old news")
    for (const text of ["Third?", "Second?", "First?"]) await ask(marie, "paul", text)
    const { page } = await open((await startInbox(paul)).url, { viewport: { width: 390, height: 700 } })
    const focused = (selector: string, text: string) => page.locator(`${selector}:focus`, { hasText: text }).waitFor()
    await expectTitles(page, ["First?", "Second?", "Third?", "Old news"])
    await page.locator(".message").waitFor({ state: "attached" })

    await page.keyboard.press("Enter")
    await focused(".messages", "First?")
    await page.keyboard.press("r")
    await page.keyboard.type("Yes")
    await page.keyboard.press("Control+Enter")
    await shown(page, "Answered")
    await page.keyboard.press("Escape")
    await focused(".row", "First?")
    await expectTitles(page, ["Second?", "Third?", "First?", "Old news"])
    await page.keyboard.press("j")
    await focused(".row", "Second?")
    await page.keyboard.press("/")
    await page.keyboard.press("Escape")
    await focused(".row", "Second?")
  })
})
