import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { git, scratchFolder } from "./scratch.ts"

export function write(folder: string, files: Record<string, string | Buffer>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

export function commit(
  folder: string,
  message: string,
  files: Record<string, string | Buffer>,
  ...flags: string[]
): string {
  write(folder, files)
  git(folder, "add", "--all")
  git(folder, "commit", "-m", message, ...flags)
  return git(folder, "rev-parse", "HEAD")
}

/** A remote with one commit. Gives a function that clones it. */
export function sharedProject(
  name = "api",
  files: Record<string, string> = { "app.js": "one\ntwo\nthree\n", ".gitignore": "build/\n" },
): () => string {
  const remote = scratchFolder(`${name}.git`)
  git(remote, "init", "--bare", "-b", "main")
  const clone = (): string => {
    const folder = scratchFolder(name)
    git(folder, "clone", remote, ".")
    return folder
  }
  const first = clone()
  commit(first, `Start ${name}`, files)
  git(first, "push", "origin", "HEAD:main")
  return clone
}
