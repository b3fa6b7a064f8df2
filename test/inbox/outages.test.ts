import { once } from "node:events"
import { expect, onTestFinished, test } from "vitest"
import WebSocket, { WebSocketServer } from "ws"
import { startInbox } from "../support/inbox.ts"
import { stop } from "../support/machine.ts"
import { ask, button, confirm, expectCounts, inChromium, row, shown, told, view } from "./support.ts"

inChromium((newRelay, open) => {
  test("a draft and the place outlive Back, a reload and a restart, and whoever takes the port learns nothing", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await marie.send("paul", "Lunch?")
    await marie.send("paul", "Newer")
    const { url, child } = await startInbox(paul)
    const { origin, port } = new URL(url)
    const { page } = await open(origin)
    await page.clock.install()
    await page.getByText("This inbox is locked").waitFor()
    await page.goto(url)
    const isAtDraft = async (text: string, tab = page): Promise<void> => {
      await shown(tab, "Lunch?")
      await expect.poll(() => tab.getByLabel("Your reply").inputValue()).toBe(text)
    }
    const alert = (text: string) => page.getByRole("alert").getByText(text)
    await row(page, "Lunch?").click()
    await shown(page, "Lunch?")
    await page.getByLabel("Your reply").fill("Yes")
    await view(page, "People").click()
    await page.goBack()
    await isAtDraft("Yes")
    await page.reload()
    await isAtDraft("Yes")

    child.kill("SIGSTOP")
    await expect.poll(() => page.clock.fastForward(5000).then(() => alert("may be suspended").count())).toBe(1)
    child.kill("SIGCONT")
    await alert("Not updating").waitFor({ state: "detached" })

    await stop(child)
    await alert("The inbox is not running").waitFor()
    await page.getByLabel("Your reply").fill("Yes, at noon")

    // Another program has the port, and passes everything on to the real inbox, which has had to take another.
    const squatter = new WebSocketServer({ host: "127.0.0.1", port: Number(port) })
    onTestFinished(() => squatter.close())
    await once(squatter, "listening")
    const moving = startInbox(paul)
    const heard: object[] = []
    squatter.on("connection", (victim) =>
      victim.on("message", async (data) => {
        heard.push(JSON.parse(String(data)))
        const to = new URL((await moving).url)
        const onward = new WebSocket(`ws://${to.host}/`, { origin: to.origin }).on("error", () => {})
        onward.on("open", () => onward.send(String(data))).on("message", (reply) => victim.send(String(reply)))
      }),
    )
    const moved = await moving
    await alert("Open the whole address").waitFor()
    expect(new URL(moved.url).origin).not.toBe(origin)
    expect(new Set(heard.flatMap(Object.keys))).toEqual(new Set(["nonce"]))
    await page.context().close()

    const { page: second } = await open(moved.url)
    await row(second, "Lunch?").click()
    await isAtDraft("Yes", second)
    await stop(moved.child)
    await second.getByRole("alert").getByText("The inbox is not running").waitFor()
    await second.getByLabel("Your reply").fill("Yes, at one")
    await startInbox(paul)
    await button(second, "Reply").click()
    await told(second, "Sent to marie")
    expect(await marie.readTexts()).toEqual(["Yes, at one"])
  })

  test("with the relay away, replies are queued and shown, clocks run, and late mail says so", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await marie.send("paul", "Lunch?")
    const id = await ask(marie, "paul", "Which port?")
    const { page } = await open((await startInbox(paul)).url)
    await page.clock.install()
    await page.reload()
    await expectCounts(page, [2, 1, 0])
    const clock = page.locator(".peer .named small")
    const before = await clock.textContent()

    await relay.stop()
    await page.getByRole("alert").getByText("Offline.").waitFor()
    await page.clock.fastForward(60_000)
    await expect.poll(() => clock.textContent()).not.toBe(before)
    const write = async (title: string, text: string, verb: string): Promise<void> => {
      await row(page, title).click()
      await shown(page, title)
      await page.getByLabel("Your reply").fill(text)
      await button(page, verb).click()
      await page.locator(".message", { hasText: text }).getByText("Queued here for marie").waitFor()
    }
    await write("Which port?", "8080", "Answer")
    expect(await button(page, "Answer").count()).toBe(0)
    await write("Lunch?", "No, sorry", "Reply")
    await confirm(page, "Unsend")
    await page.locator(".message", { hasText: "No, sorry" }).waitFor({ state: "detached" })
    await page.getByLabel("Your reply").fill("Yes")
    await button(page, "Reply").click()
    await shown(page, "Not sent yet")

    relay.passTime(3_600_000)
    await relay.start()
    await shown(page, "Stored for marie")
    await shown(page, "Arrived late")
    await expectCounts(page, [0, 0, 0])
    expect([await marie.readTexts(), await marie.statusOf(id)]).toEqual([["8080", "Yes"], "read"])
  })

  test("mail that needs an upgrade is mentioned, and mail that commits out of order still shows", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    relay.wire.toRelay = (frame) =>
      frame.type === "send" ? { ...frame, params: { ...frame.params, body: '{"v":99,"release":"9.0.0"}' } } : frame
    await marie.send("paul", "From the future")
    const { page } = await open((await startInbox(paul)).url)
    await page
      .getByRole("alert")
      .getByText(/1 message that only .*9\.0\.0/)
      .waitFor()
    expect(await page.locator(".row").count()).toBe(0)

    // A delivery with no bytes is in no list, like one whose commit is still to come.
    relay.wire.toRelay = (frame) => frame
    relay.wire.toClient = (frame) => (frame.event === "mail_changed" ? [] : [frame])
    const { id } = await marie.send("paul", "Slow")
    const setBytes = (bytes: number) =>
      relay.query(`update deliveries set bytes = ${bytes} where message = '${id}' returning id`)
    await setBytes(0)
    relay.wire.toClient = (frame) => [frame]
    await marie.send("paul", "Quick")
    await row(page, "Quick").waitFor()
    await setBytes(1)
    await marie.send("paul", "Next")
    await row(page, "Slow").waitFor()
  })
})
