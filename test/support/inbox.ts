import { createHmac } from "node:crypto"
import { on, once } from "node:events"
import type { Browser, BrowserContextOptions, Page } from "playwright-core"
import { onTestFinished } from "vitest"
import WebSocket from "ws"
import { spawnInbox } from "./browser.ts"
import { type RunOptions, stop } from "./machine.ts"
import type { Person } from "./person.ts"

export interface Tab {
  page: Page
  /** Every address that the page asked for. */
  requested: string[]
  /** Uncaught errors, and whatever the content security policy had to stop. */
  complaints: string[]
}

export async function openTab(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Tab> {
  const context = await browser.newContext(options)
  onTestFinished(() => context.close())
  const tab: Tab = { page: await context.newPage(), requested: [], complaints: [] }
  context.setDefaultTimeout(15_000)
  context.on("request", (request) => tab.requested.push(request.url()))
  tab.page.on("pageerror", ({ message }) => tab.complaints.push(message))
  tab.page.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && tab.complaints.push(line.text()))
  await tab.page.goto(url)
  return tab
}

export async function startInbox({ home }: Person, flags?: string[], options?: RunOptions) {
  const inbox = await spawnInbox(home, flags, options)
  onTestFinished(() => stop(inbox.child))
  return inbox
}

/** Shakes hands as the page does, with the secret in `url`. Undefined if the server does not let it in. */
export async function enterInbox(url: string) {
  const { origin, host, hash } = new URL(url)
  const socket = new WebSocket(`ws://${host}/`, { origin })
  onTestFinished(() => socket.terminate())
  const frames = on(socket, "message", { close: ["close"] })
  const exchange = async (said: object, answer: string) => {
    socket.send(JSON.stringify(said))
    for (let next = await frames.next(); !next.done; next = await frames.next()) {
      const frame = JSON.parse(String(next.value[0]))
      if (frame.type === answer) return frame
    }
  }
  await once(socket, "open")
  const { nonce } = await exchange({ nonce: "n" }, "challenge")
  const proof = createHmac("sha256", hash.slice(1)).update(`page ${origin} ${nonce}`).digest("base64")
  const welcome: { token: string; key: string; accounts: string[] } | undefined = await exchange({ proof }, "welcome")
  if (!welcome) return undefined
  /** One at a time. Gives the result, or the error's text. */
  const call = async (name: string, params = {}, account = welcome.accounts[0]) => {
    const frame = await exchange({ ref: 1, account, name, params }, "result")
    return frame?.error ?? frame?.result
  }
  return { ...welcome, socket, call }
}
