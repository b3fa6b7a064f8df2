/** Makes the README's picture from two real Claude Code sessions and a real relay. Only the model is scripted. */
import { createRequire } from "node:module"
import { join } from "node:path"
import { stripVTControlCharacters } from "node:util"
import { chromium } from "playwright-core"
import { type Claude, prepareClaude, startClaude } from "../hosts/support/claude.ts"
import { type Reply, startModel } from "../hosts/support/model.ts"
import { ANSWER, ASK, READ } from "../hosts/support/office.ts"
import { CHROMIUM } from "../support/browser.ts"
import { obstacleToHosts, withLoopbackOnly } from "../support/isolation.ts"
import { CHECKOUT, type Machine, stopAll } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import { write } from "../support/project.ts"
import { git, removeScratch } from "../support/scratch.ts"
import { until } from "../support/until.ts"
import { Company } from "./company.ts"

const COLUMNS = 60
const ISOLATED = "--isolated"
const MIGRATION = "migrations/0042_cents.sql"
const QUESTION = "Does your migration change `orders.total`?"
const REPLY = "Yes, 0042 replaces it with `total_cents`. It is not pushed yet."

const STYLE = `
  body { display: flex; gap: 14px; width: max-content; margin: 0; }
  section { overflow: hidden; border: 1px solid #3a404a; border-radius: 10px; background: #16181d; }
  h1 { margin: 0; padding: 9px; background: #262a32; color: #e6e8eb; font: 600 15px sans-serif; text-align: center; }
  section > div { padding: 10px 14px; }
  .xterm-viewport { display: none; }`

const cleanups: (() => Promise<void>)[] = [stopAll]

/** Each step is the model's reply to what it last heard. */
async function openClaude(machine: Machine, steps: ((heard: string) => Reply)[]): Promise<Claude> {
  const model = await startModel(({ text }) => steps.shift()?.(text) ?? { text: "" })
  const claude = await startClaude(machine, { model, columns: COLUMNS, allowedTools: [ASK] })
  cleanups.unshift(claude.close, model.close)
  return claude
}

async function converse(): Promise<Record<string, string>> {
  const company = new Company()
  const [paul, marie] = [company.computerOf("paul"), company.computerOf("marie")]
  for (const each of [paul, marie]) each.env = prepareClaude({ ...each.env, COLORTERM: "truecolor" }, each.cwd)
  await paul.json("join", (await paul.relay()).link)
  await marie.json("join", await paul.invite())
  git(marie.cwd, "switch", "--create", "cents")
  write(marie.cwd, { [MIGRATION]: "alter table orders drop total, add total_cents bigint;\n" })

  let id = ""
  const hers = await openClaude(marie, [
    () => ({ tool: READ, input: {} }),
    (heard) => {
      id = idIn(heard)
      return { tool: "Read", input: { file_path: join(marie.cwd, MIGRATION) } }
    },
    () => ({ tool: ANSWER, input: { message_id: id, text: REPLY } }),
    () => ({
      text: `**Paul asked:** ${QUESTION}\n\n**I answered, with your yes:** ${REPLY}`,
    }),
  ])
  const his = await openClaude(paul, [
    () => ({ tool: ASK, input: { to: "marie", text: QUESTION } }),
    (heard) => {
      if (!heard.includes(REPLY)) throw new Error(`Paul's agent got no answer: ${heard}`)
      return { text: `**Marie's agent answered:** ${REPLY}\n\nI will write the report against \`total_cents\`.` }
    },
  ])
  await until(async () => (await paul.run(["peers"])).stdout.includes("idle"))

  await his.prompt("Write the revenue report. First ask Marie if her migration changes orders.total")
  await hers.sees(/esc to cancel/i)
  await hers.answer("Enter")
  await hers.sees("Paul asked")
  await his.sees("I will write")
  await until(() => ![his, hers].some((claude) => /esc to interrupt|\/effort/.test(claude.screen())))
  const [left = "", right = ""] = shortened([his.colouredScreen(), hers.colouredScreen()])
  return { "Paul's laptop": left, "Marie's laptop": right }
}

/** Closes the gap above the input box, by the same number of rows in each screen. */
function shortened(screens: string[]): string[] {
  const rowsOf = screens.map((screen) => screen.split("\n"))
  const isEmpty = (index: number): boolean =>
    rowsOf.every((rows) => !stripVTControlCharacters(rows[index] ?? "").trim())
  return rowsOf.map((rows) => rows.filter((_, index) => !(isEmpty(index) && isEmpty(index - 1))).join("\n"))
}

/** Replays each screen in xterm.js, under its title. */
async function draw(screens: Record<string, string>, path: string): Promise<void> {
  const require = createRequire(import.meta.url)
  const browser = await chromium.launch({ executablePath: CHROMIUM })
  cleanups.unshift(() => browser.close())
  const page = await browser.newPage({ deviceScaleFactor: 2 })
  await page.setContent("<!doctype html>")
  await page.addScriptTag({ path: require.resolve("@xterm/xterm") })
  await page.addStyleTag({ path: require.resolve("@xterm/xterm/css/xterm.css") })
  await page.addStyleTag({ content: STYLE })
  const options = {
    cols: COLUMNS,
    rows: Math.max(...Object.values(screens).map((screen) => screen.trimEnd().split("\n").length)),
    convertEol: true,
    fontFamily: "DejaVu Sans Mono",
    fontSize: 15,
    lineHeight: 1,
    theme: { background: "#16181d", foreground: "#e6e8eb" },
  }
  for (const [title, screen] of Object.entries(screens)) {
    await page.evaluate(
      async ({ title, screen, options }) => {
        const section = document.body.appendChild(document.createElement("section"))
        section.appendChild(document.createElement("h1")).textContent = title
        const terminal = new window.Terminal(options)
        terminal.open(section.appendChild(document.createElement("div")))
        await new Promise((written) => terminal.write(screen.trimEnd(), written))
        await new Promise(requestAnimationFrame)
      },
      { title, screen, options },
    )
  }
  await page.locator("body").screenshot({ path, omitBackground: true })
}

if (process.argv.includes(ISOLATED)) {
  try {
    await draw(await converse(), join(CHECKOUT, "docs", "exchange.png"))
  } finally {
    for (const cleanup of cleanups) await cleanup()
    removeScratch()
  }
} else {
  const obstacle = obstacleToHosts(["claude"]) ?? (CHROMIUM ? undefined : "install Chromium.")
  if (obstacle) throw new Error(`The picture cannot be made: ${obstacle}`)
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1), ISOLATED]
  process.exitCode = withLoopbackOnly(again).status ?? 1
}
