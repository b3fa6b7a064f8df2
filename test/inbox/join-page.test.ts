import { formatLink, installCommands, parseLink } from "@crosstalk/protocol"
import { expect, onTestFinished, test } from "vitest"
import { createServer } from "../../apps/relay/src/http.ts"
import { joinPage } from "../../apps/relay/src/join-page.ts"
import { CHROMIUM, launchChromium } from "../support/browser.ts"
import { openTab } from "../support/inbox.ts"

test.skipIf(!CHROMIUM)("the join page shows the command, and keeps the secret and the shell out of it", async () => {
  const server = createServer(process.stderr, {
    trustedProxies: [],
    publicUrls: ["https://example.com/tools/crosstalk"],
  }).register(joinPage)
  const heard: string[] = []
  server.server.on("request", ({ url, rawHeaders }) => heard.push(`${url} ${rawHeaders}`))
  const address = `${await server.listen({ host: "127.0.0.1", port: 0 })}/tools/crosstalk/join`
  onTestFinished(() => server.close())
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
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
