/** Runs a guide's `console` blocks. "Writing a guide" in CONTRIBUTING.md has their syntax. */
import { onTestFinished } from "vitest"
import { isRunning, openTerminal, type Terminal } from "../hosts/support/terminal.ts"
import type { Machine } from "../support/machine.ts"
import { until } from "../support/until.ts"
import type { Examples } from "./examples.ts"

const BLOCK = /^(```console.*|<!--)\n([\s\S]*?)^(?:```|-->)$/gm
const COMMAND = /^([\w@]+):(~\S*)\$ ((?:.*\\\n)*.*)\n/
const EXIT = /\n?\[exit (\d+)\][\s\S]*/
const OPEN_PROMPT = /^◆[\s\S]*^└/m
const ANSWER = /^◇.*\n│ +(.*)/gm
const PROGRESS = /^[|/\\-] .*\(\d+ s\)$/m
const KEYS: Record<string, string> = { Yes: "y", No: "n" }
const COLUMNS = 400

interface Running {
  terminal: Terminal
  /** How much of its output an earlier block has shown. */
  shown: number
}

/** Gives the page with what each command really printed in place of its output, so a page that is right is unchanged. */
export async function follow(page: string, machineOf: (who: string) => Machine, examples: Examples): Promise<string> {
  let running: Running | undefined

  async function run(step: string, opening: string): Promise<string> {
    const [typed = "", who = "", folder = "", command = ""] = COMMAND.exec(step) ?? []
    const expected = step.slice(typed.length)
    if (!typed) {
      if (!running) throw new Error(`No command comes before this output:\n${step}`)
      return examples.inPlaceOf((await finish(running.terminal, expected)).slice(running.shown), expected)
    }
    const machine = machineOf(who)
    const cwd = examples.real(folder).replace("~", machine.env.HOME as string)
    if (command === "(a session opens)") {
      const session = await machine.session({ cwd, env: { CROSSTALK_WAKE: "channel" } })
      // Once a tool has answered, the relay knows the session. The end of a turn shares its footprint.
      await session.use("peers")
      await session.hook("Stop")
      return step
    }
    // The first row is left empty, since tmux scrolls it away when the command ends.
    const script = `echo; cd "${cwd}" && ${examples.real(command)}\necho "[exit $?]"`
    const terminal = openTerminal(["sh", "-c", script], machine.env, machine.cwd, COLUMNS)
    onTestFinished(terminal.close)
    if (opening.endsWith("running")) {
      await until(() => linesIn(outputIn(terminal.screen())) >= linesIn(expected))
      const output = outputIn(terminal.screen())
      running = { terminal, shown: output.length }
      return typed + examples.inPlaceOf(output, expected)
    }
    const output = await finish(terminal, expected)
    if (opening !== "<!--") return typed + examples.inPlaceOf(output, expected)
    if (EXIT.exec(terminal.screen())?.[1] !== "0") throw new Error(`${typed}failed:\n${output}`)
    return step
  }

  let followed = ""
  let end = 0
  for (const { 1: opening = "", 2: body = "", index } of page.matchAll(BLOCK)) {
    const start = index + opening.length + 1
    followed += page.slice(end, start)
    for (const step of body.split(/^(?=[\w@]+:~\S*\$ )/m)) followed += await run(step, opening)
    end = start + body.length
  }
  return followed + page.slice(end)
}

/** Answers each prompt as the guide shows it answered, and gives the output once the command has ended. */
async function finish(terminal: Terminal, expected: string): Promise<string> {
  for (const [, answer = ""] of expected.matchAll(ANSWER)) {
    if (!OPEN_PROMPT.test(await pause(terminal))) break
    const answered = terminal.screen().split("◇").length
    if (!KEYS[answer]) terminal.type(answer)
    terminal.press(KEYS[answer] ?? "Enter")
    await until(() => terminal.screen().split("◇").length > answered)
  }
  // Cheaper to watch than the screen, which takes a process at each look.
  await until(() => !isRunning(terminal.pid))
  return outputIn(await pause(terminal))
}

/** Waits until the command ends or asks something, and gives the screen. */
async function pause(terminal: Terminal): Promise<string> {
  await terminal.sees(new RegExp(`${EXIT.source}|${OPEN_PROMPT.source}`, "m"))
  return terminal.screen()
}

/** Leaves out the progress line, and the bare bar above a prompt. */
function outputIn(screen: string): string {
  const output = screen
    .replace(/^\n/, "")
    .replace(EXIT, "")
    .replace(PROGRESS, "")
    .replaceAll(/^│\n(?=◇)/gm, "")
  return output.trim() && `${output.trimEnd()}\n`
}

function linesIn(text: string): number {
  return text.split("\n").length
}
