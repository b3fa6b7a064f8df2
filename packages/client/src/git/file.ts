import { readFileSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { badInput, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { oneLine } from "../base/harmless.ts"
import { shellWord } from "../base/platform.ts"
import { size } from "../base/strings.ts"
import { isCredentialFile } from "../secrets/files.ts"
import { type Attachment, textAttachment } from "./attachment.ts"
import { git, repositoryAround, tooLargeForASlice, tryGit } from "./git.ts"

const GITS_OWN = "is one of git's own files"

/** Puts a question to a human. Neither a flag nor trust may answer it. */
export type HumanAgrees = (question: string) => Promise<boolean | undefined>

/** A file outside the project, or an ignored one, goes only after a human's yes that names it. */
export async function fileAttachment(folder: string, path: string, humanAgrees?: HumanAgrees): Promise<Attachment> {
  const refuse = (reason: string): Error => badInput(`Not sent: ${path} ${reason}.`)
  const root = await projectRoot(folder)
  const real = spellingsOf(path)
    .map((spelling) => realPathOf(resolve(folder, spelling)))
    .find(Boolean)
  if (!real) throw refuse(isAbsolute(path) ? "does not exist" : `does not exist in ${folder}`)

  const inside = pathInside(root, real)
  if (isGits(inside)) throw refuse(GITS_OWN)
  const stats = statSync(real)
  if (!stats.isFile()) throw refuse("is not a file; attach the files in it one by one, or a diff")
  if (stats.size > MAX_SLICE_BYTES) throw tooLargeForASlice(path)
  const isOutside = pathRules(root)(inside)
  const privateAs = isOutside ?? ((await isIgnored(root, inside)) ? "is ignored by git" : undefined)
  if (!privateAs) return textAttachment("file", inside, readFileSync(real), inside)

  if (
    [real, resolve(folder, path)].some((each) => isCredentialFile(each.split(sep).join("/"))) ||
    real.startsWith("/proc/")
  )
    throw refuse("is a credential file, and those never leave this machine")
  // The file is read first, so that consent covers these exact bytes. The peer
  // learns nothing of this machine's folders.
  const attachment = textAttachment("file", isOutside ? basename(real) : inside, readFileSync(real), inside)
  const answer = await humanAgrees?.(`Send ${oneLine(real)} (${size(attachment.data.length)})? It ${privateAs}.`)
  if (answer) return { ...attachment, files: [isOutside ? real : inside] }
  const otherWay = `. They can add \`--file ${shellWord(real)}\` to \`crosstalk send\` in their own terminal`
  throw refuse(
    `${privateAs}, so it goes only after the user's own yes${answer === false ? ", and they said no" : otherWay}`,
  )
}

/** As typed; trimmed and with `~` expanded; and as macOS names a screenshot, with a narrow space before AM or PM. */
function spellingsOf(path: string): string[] {
  const expanded = path.trim().replace(/^~(?=[/\\])/, () => homedir())
  return [path, expanded, expanded.replace(/ (?=[AP]M\b)/, "\u202f")]
}

function isGits(inside: string): boolean {
  return inside.split("/").some((part) => part.toLowerCase() === ".git")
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
    if (inside.split("/")[0] === ".." || isAbsolute(inside)) return `leads outside the project, ${root}`
    if (isGits(inside)) return GITS_OWN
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
    // No such file.
    return undefined
  }
}
