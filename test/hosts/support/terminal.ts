import { execFileSync } from "node:child_process"
import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { until } from "../../support/until.ts"

/** A host is slow to start on a busy machine. */
const SCREEN_PATIENCE_MS = 45_000

export interface Terminal {
  pid: number
  /** Pastes the text without submitting it. */
  type(text: string): void
  /** Takes tmux's key names: `Enter`, `Escape`, `Down`, `C-c`, `1`. */
  press(key: string): void
  screen(): string
  /** The screen row by row, with the escape codes of its colours. */
  colouredScreen(): string
  /** Waits until the screen shows this, or throws with what it shows instead. */
  sees(expected: string | RegExp): Promise<void>
  close(): Promise<void>
}

/** Runs one program under a tmux server of its own. */
export function openTerminal(command: string[], env: Record<string, string>, cwd: string, columns = 200): Terminal {
  // Not under the program's TMPDIR, since a socket's path is limited to about 100 bytes.
  const folder = mkdtempSync(join(tmpdir(), "tmux-"))
  const tmux = (args: string[], input = "") =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(folder, "socket"), ...args], {
      env,
      cwd,
      input,
      encoding: "utf8",
    })

  const keepLastScreen = ["set-option", "-g", "remain-on-exit", "on"]
  // Without it, Claude Code's advice on the subject holds up its other passing messages.
  const reportFocus = ["set-option", "-g", "focus-events", "on"]
  const session = ["new-session", "-d", "-x", String(columns), "-y", "60", "-P", "-F", "#{pane_pid}", ...command]
  const pid = Number(tmux([...keepLastScreen, ";", ...reportFocus, ";", ...session]))
  const screen = () => tmux(["capture-pane", "-p", "-J"]).replace(/ +$/gm, "")
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    // The program is given time to end its own children.
    if (isRunning(pid)) process.kill(pid, "SIGTERM")
    if (!(await until(() => !isRunning(pid)))) process.kill(-pid, "SIGKILL")
    tmux(["kill-server"])
    rmSync(folder, { recursive: true, force: true })
  }

  return {
    pid,
    screen,
    colouredScreen: () => tmux(["capture-pane", "-p", "-e", "-N"]),
    type: (text) => void tmux(["load-buffer", "-", ";", "paste-buffer", "-d", "-p"], text),
    press: (key) => void tmux(["send-keys", key]),
    async sees(expected) {
      const shown = () => (typeof expected === "string" ? screen().includes(expected) : expected.test(screen()))
      if (!(await until(shown, SCREEN_PATIENCE_MS)))
        throw new Error(`The screen never showed ${expected}:\n${screen().trimEnd()}`)
    },
    close: () => (closing ??= close()),
  }
}

export function isRunning(pid: number): boolean {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"))
  } catch {
    return false
  }
}
