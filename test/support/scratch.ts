import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

const roots: string[] = []

/** An empty folder with exactly this name. */
export function scratchFolder(name: string): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "crosstalk-")))
  roots.push(root)
  mkdirSync(join(root, name))
  return join(root, name)
}

export function removeScratch(): void {
  for (const root of roots.splice(0)) rmSync(root, { recursive: true, force: true, maxRetries: 3 })
}

export function git(folder: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Example", "-c", "user.email=dev@example.com"]
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" }
  return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim()
}

export function repository(name: string, remote = `git@example.com:acme/${name}.git`, branch = "main"): string {
  const folder = scratchFolder(name)
  git(folder, "init", "-b", branch)
  git(folder, "remote", "add", "origin", remote)
  return folder
}
