import { readFileSync, realpathSync, statSync } from "node:fs"
import { isAbsolute, relative, resolve, sep } from "node:path"
import { badInput, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { tooLargeForASlice, tryGit } from "../git.ts"
import { type Attachment, textAttachment } from "./attachment.ts"

/** The project is the repository around `folder`, or `folder` itself where there is none. */
export async function fileAttachment(folder: string, path: string): Promise<Attachment> {
  const refuse = (reason: string): Error => badInput(`Not sent: ${path} ${reason}.`)
  const repository = await tryGit(folder, ["rev-parse", "--show-toplevel"])
  const root = realpathSync.native(repository ?? folder)
  const real = realPathOf(resolve(folder, path)) ?? realPathOf(resolve(folder, path.trim()))
  if (!real) throw refuse(`does not exist in ${folder}`)

  const parts = relative(root, real).split(sep)
  const inside = parts.join("/")
  if (parts[0] === ".." || isAbsolute(inside)) throw refuse(`leads outside the project, ${root}`)
  if (parts.some((part) => part.toLowerCase() === ".git")) throw refuse("is one of git's own files")
  const stats = statSync(real)
  if (!stats.isFile()) throw refuse("is not a file; attach the files in it one by one, or a diff")
  if (stats.size > MAX_SLICE_BYTES) throw tooLargeForASlice(path)
  // Asked from the file's own folder, which may belong to a submodule with rules of its own.
  const ignored = await tryGit(resolve(real, ".."), ["check-ignore", "--", `./${parts.at(-1)}`])
  const nestedInIgnored = parts.length > 1 && (await tryGit(root, ["check-ignore", "--", `./${inside}`]))
  if (ignored || nestedInIgnored) throw refuse("is ignored by git, and ignored files stay on this machine")
  return textAttachment("file", inside, readFileSync(real), inside)
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}
