import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import type { Machine } from "../../../support/machine.ts"
import { until } from "../../../support/until.ts"
import type { Reply } from "../model.ts"
import type { HostId } from "../release.ts"
import type { Terminal } from "../terminal.ts"

/** How a person uses one host. Their settings let the agent run `touch` and `ls` with no dialog, and forbid `mkdir`. */
export interface Driver {
  id: HostId
  /** Sets the host up in the machine's home, past its first-run questions. Gives the settings files that it wrote. */
  prepare(machine: Machine, modelUrl: string, folders: string[]): string[]
  /** Starts the host, and waits until it takes input. */
  open(machine: Machine, folder: string, modelUrl: string, args: string[]): Promise<Terminal>
  /** Ends what outlives the terminals. */
  stop?(machine: Machine): void
  /** As the model calls it. */
  ourTool(name: string): string
  shell(command: string): Reply
  /** Answers one of crosstalk's dialogs. Undefined if the host can show none safely. */
  answer?(terminal: Terminal, yes: boolean): Promise<void>
  /** Says yes to the host's own prompt for one of our tools. */
  allowTool(terminal: Terminal): Promise<void>
  interrupt(terminal: Terminal): Promise<void>
}

const KEY_ATTEMPTS = 6
/** Long, since a key that is only late must not be pressed twice. */
const KEY_PATIENCE_MS = 10_000

export function writeInHome({ env }: Machine, path: string, content: string | object): string {
  const file = join(env.HOME ?? "", path)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 4)}\n`, { flag: "wx" })
  return file
}

/** A host may ignore a key that comes just after it has drawn something, and nothing says for how long. */
export async function pressUntil(terminal: Terminal, key: string, done: (screen: string) => boolean): Promise<void> {
  for (let attempt = 0; attempt < KEY_ATTEMPTS; attempt++) {
    if (done(terminal.screen())) return
    terminal.press(key)
    if (await until(() => done(terminal.screen()), KEY_PATIENCE_MS)) return
  }
  throw new Error(`${key} did nothing:\n${terminal.screen().trimEnd()}`)
}

/** For a host that takes two presses of Esc, the second soon after it has shown that it is `armed`. */
export async function escapeTwice(terminal: Terminal, working: RegExp, armed: RegExp): Promise<void> {
  await terminal.sees(working)
  const shows = (text: RegExp): boolean => text.test(terminal.screen())
  for (let attempt = 0; attempt < KEY_ATTEMPTS; attempt++) {
    terminal.press("Escape")
    await until(() => shows(armed) || !shows(working), KEY_PATIENCE_MS)
    if (shows(working)) terminal.press("Escape")
    if (await until(() => !shows(working), KEY_PATIENCE_MS)) return
  }
  throw new Error(`Esc did nothing:\n${terminal.screen().trimEnd()}`)
}

/** Waits for a dialog, moves to an option if need be, and closes the dialog with Enter. */
export async function choose(terminal: Terminal, dialog: RegExp, move?: { key: string; to: RegExp }): Promise<void> {
  await terminal.sees(dialog)
  if (move) await pressUntil(terminal, move.key, (screen) => move.to.test(screen))
  await pressUntil(terminal, "Enter", (screen) => !dialog.test(screen))
}
