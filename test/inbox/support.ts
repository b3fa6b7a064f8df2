import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core"
import { afterAll, beforeAll, describe, expect } from "vitest"
import { CHROMIUM, launchChromium } from "../support/browser.ts"
import { openTab, type Tab } from "../support/inbox.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"

type NewRelay = Parameters<Parameters<typeof onEachDatabase>[0]>[0]
type Open = (url: string, options?: BrowserContextOptions) => Promise<Tab>

/** The tests of a file share one browser and one database. */
export function inChromium(declare: (newRelay: NewRelay, open: Open) => void): void {
  describe.skipIf(!CHROMIUM)("in Chromium", () => {
    let browser: Browser
    beforeAll(async () => {
      browser = await launchChromium()
    })
    afterAll(() => browser?.close())
    onEachDatabase((newRelay) => declare(newRelay, (url, options) => openTab(browser, url, options)), ["embedded"])
  })
}

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true })
export const row = (page: Page, hasText: string): Locator => page.locator(".row", { hasText })
export const shown = (page: Page, text: string): Promise<void> =>
  page.locator(".reader").getByText(text).first().waitFor()
export const told = (page: Page, text: string): Promise<void> => page.getByRole("status").getByText(text).waitFor()
export const view = (page: Page, name: string): Locator => page.locator("nav button", { hasText: name }).first()

export function expectTitles(page: Page, titles: string[]): Promise<void> {
  return expect.poll(() => page.locator(".row .title").allTextContents()).toEqual(titles)
}

/** Of Inbox, Waiting on you and Waiting on others. */
export function expectCounts(page: Page, counts: number[]): Promise<void> {
  const read = (buttons: Element[]) =>
    buttons.slice(0, 3).map((each) => Number(each.querySelector(".count")?.textContent ?? 0))
  return expect.poll(() => page.locator(".views button").evaluateAll(read)).toEqual(counts)
}

export async function confirm(within: Page | Locator, name: string): Promise<void> {
  await button(within, name).click()
  await button(within, `Yes, ${name.toLowerCase()}`).click()
}

/** Sends an ask without waiting for its answer, and gives its id. */
export async function ask(from: Person, to: string, text: string, thread?: string): Promise<string> {
  const noWait = { timeoutSeconds: 0, over: new AbortController().signal }
  return (await from.account.messages.ask({ to, text, thread }, noWait)).sent.id
}
