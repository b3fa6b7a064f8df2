import { once } from "node:events"
import { createInterface } from "node:readline"
import { findProgram } from "@crosstalk/client/platform"
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core"
import { onTestFinished } from "vitest"
import { Machine, type RunOptions, stop } from "./machine.ts"
import type { Person } from "./person.ts"

export const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => findProgram(name, process.env.PATH ?? ""))
  .find(Boolean)

export interface Tab {
  page: Page
  /** Every address that the page asked for. */
  requested: string[]
  /** Uncaught errors, and whatever the content security policy had to stop. */
  complaints: string[]
}

/** It can resolve no name, so it reaches nothing but loopback. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  })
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

/** Runs the real command on this person's home. */
export async function startInbox({ home }: Person, flags = ["--no-open"], env: RunOptions["env"] = {}) {
  const child = new Machine().spawn(["inbox", ...flags], { env: { ...env, CROSSTALK_HOME: home } })
  onTestFinished(() => stop(child))
  const [url]: string[] = await once(createInterface(child.stdout), "line")
  return { url, child }
}
