import assert from "node:assert/strict"
import { Account } from "@crosstalk/client"
import { deliveryId, MINUTE_MS } from "@crosstalk/protocol"
import { CHROMIUM, launchChromium, spawnInbox } from "@crosstalk/test/browser"
import { stop } from "@crosstalk/test/machine"
import { uniqueText } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { CURRENT } from "../release.ts"
import { percentile, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof launchChromium>>["newPage"]>>

const SENT_AT_ONCE = 100
/** Of each hundred messages, so many stay unread, and so many are in one long thread. The rest are each a thread. */
const [UNREAD, IN_LONG_THREAD] = [5, 10]
const MESSAGES_PER_OPEN_ASK = 1000
const FILL_PATIENCE_MS = 30 * MINUTE_MS

const has = (selector: string): string => `!!document.querySelector("${selector}")`
const textOf = (selector: string): string => `document.querySelector("${selector}")?.textContent`

export const inbox: Measure = {
  name: "inbox",
  async run(lab, quick) {
    if (CHROMIUM) return onEachDatabase(atEachSize, "fresh")(lab, quick)
    lab.notes.add("inbox was not measured: it needs Chromium.")
    return []
  },
}

async function atEachSize(stage: Stage, quick: boolean): Promise<Figure[]> {
  // The sender runs in this process, from this release's source.
  if (stage.release !== CURRENT) return []
  const [paul, marie] = [stage.paul, stage.marie].map(({ home, cwd }) => Account.open({ home, folder: cwd }))
  assert(paul && marie)
  const browser = await launchChromium()
  try {
    const page = await browser.newPage()
    const figures: Figure[] = []
    let stored = 0
    for (const count of quick ? [SENT_AT_ONCE] : [SENT_AT_ONCE, 100_000]) {
      for (; stored < count; stored += SENT_AT_ONCE) await addMail(paul, marie, stored)
      figures.push(...(await inPage(page, paul, marie.home, count, quick)))
    }
    return figures
  } finally {
    await Promise.all([browser.close(), paul.close(), marie.close()])
  }
}

async function addMail(paul: Account, marie: Account, stored: number): Promise<void> {
  const to = "marie"
  if (stored % MESSAGES_PER_OPEN_ASK === 0)
    await paul.messages.ask({ to, text: uniqueText(100) }, { timeoutSeconds: 0, over: new AbortController().signal })
  const send = (_: unknown, index: number) =>
    paul.messages.send({ to, text: uniqueText(100), thread: index < IN_LONG_THREAD ? "builds" : undefined })
  const sent = await Promise.all(Array.from({ length: SENT_AT_ONCE }, send))
  await marie.refresh()
  await marie.messages.markRead(sent.slice(0, -UNREAD).map(({ id }) => deliveryId(id, 0)))
}

async function inPage(page: Page, paul: Account, home: string, count: number, quick: boolean): Promise<Figure[]> {
  const size = `${count.toLocaleString("en")} messages`
  const open = async (url: string): Promise<number> => {
    await page.goto("about:blank")
    const [ms] = await timed(async () => {
      await page.goto(url, { waitUntil: "commit" })
      await firstFrameWith(page, `${has(".row")} && ${has(".message")}`)
    })
    return ms
  }
  const first = await spawnInbox(home)
  const [filling] = await timed(async () => {
    await open(first.url)
    const unread = `Number(${textOf(".count")}?.replaceAll(",", ""))`
    const isWhole = `${unread} >= ${(count * UNREAD) / SENT_AT_ONCE} && !${has(".banner")}`
    await firstFrameWith(page, isWhole, FILL_PATIENCE_MS)
  })
  await stop(first.child, "SIGTERM")

  console.error(`Timing the page with ${size}`)
  const starts = await sample(quick ? 1 : 5, async () => {
    const [starting, { url, child }] = await timed(() => spawnInbox(home))
    const opening = await open(url)
    await stop(child, "SIGTERM")
    return starting + opening
  })
  const { url, child } = await spawnInbox(home)
  const openings = await sample(quick ? 1 : 10, () => open(url))
  const arrivals = await sample(quick ? 1 : 40, () => timeToShow(page, paul))
  await stop(child, "SIGTERM")
  return [
    { name: `the first start, until the copy is whole, ${size}`, value: filling, unit: "ms", samples: 1 },
    percentile(`crosstalk inbox to the list and a thread, ${size}`, 50, starts),
    percentile(`the page opens, ${size}`, 50, openings),
    percentile(`send to shown, ${size}`, 50, arrivals),
    percentile(`send to shown, ${size}`, 95, arrivals),
  ]
}

/** From before the send until the frame that draws its row. */
async function timeToShow(page: Page, paul: Account): Promise<number> {
  const text = uniqueText(20)
  const shownAt = firstFrameWith(page, `${textOf(".rows")}.includes("${text}")`)
  await page.evaluate("new Promise(requestAnimationFrame)")
  const sentAt = Date.now()
  await paul.messages.send({ to: "marie", text })
  return (await shownAt) - sentAt
}

/** The time of the first frame at which `condition` holds in the page. A locator looks too seldom to time anything. */
function firstFrameWith(page: Page, condition: string, patienceMs = MINUTE_MS): Promise<number> {
  return page.evaluate(`new Promise((resolve, reject) => {
    const look = () => (${condition} ? resolve(Date.now()) : requestAnimationFrame(look))
    setTimeout(reject, ${patienceMs}, new Error("The page did not show it in time."))
    look()
  })`)
}
