/** Everything that differs between macOS, Linux and Windows. */
import { spawn } from "node:child_process"
import { accessSync, closeSync, constants, fsyncSync, openSync, statSync } from "node:fs"
import { delimiter, dirname, isAbsolute, join } from "node:path"
import envPaths from "env-paths"

const WINDOWS = process.platform === "win32"

export const POSIX_SHELL = WINDOWS ? undefined : "/bin/sh"

export function defaultHome(): string {
  return envPaths("crosstalk", { suffix: "" }).config
}

/** Makes a new or renamed file survive a power cut. Windows has no such call, and needs none. */
export function syncFolder(folder: string): void {
  if (WINDOWS) return
  const descriptor = openSync(folder, "r")
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Windows does not replace a file that any process has open. */
export function isHeldOpen(error: unknown): boolean {
  const { code = "", syscall } = error as NodeJS.ErrnoException
  return WINDOWS && syscall === "rename" && ["EPERM", "EBUSY", "EACCES"].includes(code)
}

/**
 * Every program that crosstalk starts is found here. Given a bare name, Windows looks in the working folder first, as
 * any system does for a relative entry of the PATH; and a handoff can put a program there.
 */
export function findBinary(name: string, searchPath: string): string | undefined {
  return findFile([WINDOWS ? `${name}.exe` : name], searchPath)
}

/** As `findBinary`, for a program that npm may have installed. Start it by `invocation`. */
export function findProgram(name: string, searchPath: string): string | undefined {
  return findFile(WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name], searchPath)
}

/** What to hand to `execFile`. Windows runs npm's `.cmd` shims only through its shell, which needs the quotes. */
export function invocation(
  program: string,
  args: string[],
): [string, string[], { shell: boolean; windowsHide: true; cwd: string | undefined }] {
  const shell = WINDOWS && program.endsWith(".cmd")
  const quote = (word: string): string => (shell ? `"${word}"` : word)
  // A shim runs a bare `node`, which the shell looks for in the working folder first.
  return [quote(program), args.map(quote), { shell, windowsHide: true, cwd: shell ? dirname(program) : undefined }]
}

/** One word of a command that is printed for a person to paste. */
export function shellWord(word: string): string {
  if (/^[\w@+=:./-]+$/.test(word)) return word
  return WINDOWS || !/["$`\\!]/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`
}

/** The address goes on a command line, where other users can read it. The browser may outlive this process. */
export function openInBrowser(url: string, searchPath: string): Promise<void> {
  const [name, ...args]: [string, ...string[]] = WINDOWS
    ? ["rundll32", "url.dll,FileProtocolHandler", url]
    : [process.platform === "darwin" ? "open" : "xdg-open", url]
  const program = findBinary(name, searchPath)
  if (!program) return Promise.reject(new Error(`${name} is not on the PATH.`))
  return new Promise((resolve, reject) => {
    spawn(program, args, { stdio: "ignore", detached: true })
      .on("error", reject)
      .on("exit", (code) => (code === 0 ? resolve() : reject(new Error(`${program} exited with ${code}.`))))
      .unref()
  })
}

/** Windows has no modes: there a file takes its protection from the user's profile folder. */
export function isPrivate(path: string): boolean {
  return WINDOWS || (statSync(path).mode & 0o077) === 0
}

/** The program that raises a desktop notification, and what to do if it is missing. */
export function notification(title: string, text: string): { name: string; args: string[]; remedy: string } {
  if (process.platform === "darwin") {
    const script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"]
    const args = [...script.flatMap((line) => ["-e", line]), title, text]
    return { name: "osascript", args, remedy: "Add /usr/bin to it." }
  }
  if (!WINDOWS)
    return { name: "notify-send", args: ["--", title, text], remedy: "Install libnotify (libnotify-bin on Debian)." }
  const literal = (value: string): string => `'${value.replaceAll("'", "''")}'`
  const script = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
    $icon = New-Object System.Windows.Forms.NotifyIcon -Property @{ Icon = [System.Drawing.SystemIcons]::Information; Visible = $true }
    $icon.ShowBalloonTip(5000, ${literal(title)}, ${literal(text)}, 'None'); Start-Sleep 5; $icon.Dispose()`
  const args = ["-NoProfile", "-NonInteractive", "-EncodedCommand", Buffer.from(script, "utf16le").toString("base64")]
  return { name: "powershell", args, remedy: "Add Windows PowerShell's folder to it." }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM"
  }
}

function findFile(names: string[], searchPath: string): string | undefined {
  return (WINDOWS ? searchPath.replaceAll('"', "") : searchPath)
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(isExecutable)
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    // It is missing, or not ours to run.
    return false
  }
}
