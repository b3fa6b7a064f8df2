/** Two scratch people pair and talk. Every command is really run, and what follows it is its real output. */
import { setTimeout as pause } from "node:timers/promises"
import { parseArgs, styleText } from "node:util"
import { stay } from "./demo-stay.ts"
import { BUILT, Machine, stopAll } from "./support/machine.ts"
import { type Host, idIn } from "./support/mcp.ts"
import { removeScratch, scratchFolder } from "./support/scratch.ts"
import { until } from "./support/until.ts"

const { values: flags } = parseArgs({ options: { stay: { type: "boolean" } } })
const watched = process.stdout.isTTY
const READING_PAUSE_MS = watched ? 1500 : 0

function say(style: "bold" | "cyan" | "yellow", text: string): void {
  console.log(watched && process.stdout.hasColors() ? styleText(style, text) : text)
}

async function scene(title: string): Promise<void> {
  await pause(READING_PAUSE_MS)
  say("bold", `\n${title}\n`)
}

function showOutput(text: string): void {
  console.log(text.trimEnd().replace(/^(?=.)/gm, "    "))
}

async function type(who: string, machine: Machine, ...args: string[]): Promise<string> {
  say("cyan", `  ${who}$ crosstalk ${args.map((word) => (/[ #]/.test(word) ? `"${word}"` : word)).join(" ")}`)
  const { code, stdout, stderr } = await machine.run(args)
  if (code !== 0) throw new Error(stderr)
  showOutput(stderr + stdout)
  return stdout
}

async function callTool(session: Host, tool: string, input: Record<string, string> = {}): Promise<string> {
  say("yellow", `  marie's session calls crosstalk_${tool} ${JSON.stringify(input)}`)
  const result = await session.use(tool, input)
  showOutput(result)
  return result
}

async function awaitThat(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
  if (!(await until(condition))) throw new Error(`Gave up waiting until ${what}.`)
}

async function story(): Promise<void> {
  const paul = new Machine(BUILT, scratchFolder("web"))
  const marie = new Machine(BUILT, scratchFolder("api"))
  console.log("Paul and Marie live in temporary folders, which are removed at the end.")

  await scene("1. Paul starts a relay, and joins with the link that it prints.")
  say("cyan", "  paul$ crosstalk relay")
  const relay = await paul.relay()
  showOutput(relay.output())
  await type("paul", paul, "join", relay.link, "--name", "Paul", "--no-install")

  await scene("2. He invites Marie, and his link pairs them.")
  const link = /join "(.+)"/.exec(await type("paul", paul, "invite"))?.[1] ?? ""
  await type("marie", marie, "join", link, "--name", "Marie", "--yes", "--no-install")

  await scene("3. Marie opens a session. Its MCP server is real; this script plays the part of Claude Code.")
  const session = await marie.session({ env: { CROSSTALK_WAKE: "channel" } })
  await awaitThat("Marie is online", async () => (await paul.run(["peers"])).stdout.includes("marie/api"))
  await type("paul", paul, "peers")

  await scene("4. Paul writes. Her idle session is woken by a notice that holds none of his words.")
  await type("paul", paul, "send", "marie", "The migration landed. Can you rebase?", "--intent", "question")
  await awaitThat("the notice comes", () => session.notices.length > 0)
  say("yellow", "  marie's session is told")
  showOutput(session.notices.join("\n"))

  await scene("5. Her session reads his words, fenced as untrusted, and replies.")
  const id = idIn(await callTool(session, "read"))
  await callTool(session, "send", { to: "paul", text: "Rebased, and the tests pass.", reply_to: id })

  await scene("6. Paul has her reply, and a receipt.")
  await type("paul", paul, "read")
  await type("paul", paul, "sent")

  console.log("\nThe relay carried only sealed envelopes. To run your own: npm start")
  if (!flags.stay) return console.log("To have Marie wake your own Claude Code: npm run demo -- --stay")

  await scene("7. Now you are Paul, and Marie stays online. She is a script.")
  await stay(paul, marie, session)
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130))
process.on("exit", () => {
  stopAll()
  removeScratch()
})
await story()
await stopAll()
