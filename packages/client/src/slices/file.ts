import { readFileSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { badInput, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { git, repositoryAround, tooLargeForASlice, tryGit } from "../git.ts"
import { type Attachment, textAttachment } from "./attachment.ts"

export async function fileAttachment(folder: string, path: string): Promise<Attachment> {
  const refuse = (reason: string): Error => badInput(`Not sent: ${path} ${reason}.`)
  const root = await projectRoot(folder)
  const real = realPathOf(resolve(folder, path)) ?? realPathOf(resolve(folder, path.trim()))
  if (!real) throw refuse(`does not exist in ${folder}`)

  const inside = pathInside(root, real)
  const reason = pathRules(root)(inside)
  if (reason) throw refuse(reason)
  const stats = statSync(real)
  if (!stats.isFile()) throw refuse("is not a file; attach the files in it one by one, or a diff")
  if (stats.size > MAX_SLICE_BYTES) throw tooLargeForASlice(path)
  if (await isIgnored(root, inside)) throw refuse("is ignored by git, and ignored files stay on this machine")
  return textAttachment("file", inside, readFileSync(real), inside)
}

/** The project is the repository around `folder`, or `folder` itself where there is none. */
export async function projectRoot(folder: string): Promise<string> {
  return realpathSync.native((await repositoryAround(folder)) ?? folder)
}

/** As git writes it: from the root, with forward slashes. */
export function pathInside(root: string, absolute: string): string {
  return relative(root, absolute).split(sep).join("/")
}

/** Gives a function that says why a path must stay on this machine, if it must. Resolve symlinks first. */
export function pathRules(root: string): (inside: string) => string | undefined {
  // A session that was started in the home folder, or above it, has every program's settings in its project.
  const hidden = `${realPathOf(homedir())}${sep}.`
  return (inside) => {
    const parts = inside.split("/")
    if (parts[0] === ".." || isAbsolute(inside)) return `leads outside the project, ${root}`
    if (parts.some((part) => part.toLowerCase() === ".git")) return "is one of git's own files"
    if (join(root, inside).startsWith(hidden) && !root.startsWith(hidden))
      return "is hidden in your home folder, and not part of a project"
    return undefined
  }
}

/** The file's own folder may belong to a nested repository, with rules of its own, which the project ignores whole. */
export async function isIgnored(root: string, inside: string): Promise<boolean> {
  const folder = dirname(join(root, inside))
  if (!(await repositoryAround(folder))) return false
  const listing = [
    "--literal-pathspecs",
    "ls-files",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--",
    basename(inside),
  ]
  return !!((await git(folder, listing)) || (await tryGit(root, ["check-ignore", "--", `./${inside}`])))
}

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}
