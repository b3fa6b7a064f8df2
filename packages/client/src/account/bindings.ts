/**
 * Which account `use` gave each repository. That is recorded in the home folder, so no repository can bring a binding
 * with it. A clone is known by a random mark in its git folder, which its worktrees share and which moves with it.
 * A clone with no mark goes by its remote, so that cloning again cannot put a repository back on the first account.
 */
import { appendFileSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { RandomId, randomId } from "@crosstalk/protocol"
import * as z from "zod"
import { sharedFolderOf } from "../git/checkouts.ts"
import { normaliseRemote } from "../git/workspace.ts"
import { HOME_FORMAT, ifPresent, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"

/** A mark a line, the newest last. Each `use` adds one, since a copy of the folder has the same earlier marks. */
const MARKS = "crosstalk-marks"

/** With the relay's id, so that an account on another relay cannot inherit it by taking the name. */
const Binding = z.object({ account: z.string(), relayId: RandomId })
export type Binding = z.infer<typeof Binding>

/** By mark, or by remote. */
const BindingsFile = z.object({ format: z.literal(HOME_FORMAT), bindings: z.record(z.string(), Binding) })

export function readBindings(home: string): Map<string, Binding> {
  const remedy = "Delete it, and run `crosstalk use ACCOUNT` again in each repository of a further account."
  const file = ifPresent(homePath(home, "bindings"), (path) => readJson(path, BindingsFile, remedy), undefined)
  return new Map(Object.entries(file?.bindings ?? {}))
}

/** A submodule follows the repository that holds it, unless it has been bound itself. */
export function bindingOf(bindings: Map<string, Binding>, checkout: string): Binding | undefined {
  const own = sharedFolderOf(checkout)
  if (!own) return undefined
  const outer = /^(.*?\.git)[/\\](?:worktrees[/\\][^/\\]+[/\\])?modules[/\\]/.exec(own)?.[1]
  const keys = [...marksIn(own), ...(outer ? [...marksIn(outer), ...remoteIn(outer)] : []), ...remoteIn(own)]
  return keys.map((key) => bindings.get(key)).find(Boolean)
}

export function addBinding(home: string, gitFolder: string, binding: Binding): void {
  const bindings = readBindings(home)
  const mark = randomId()
  appendFileSync(join(gitFolder, MARKS), `\n${mark}\n`)
  for (const key of [mark, ...remoteIn(gitFolder)]) bindings.set(key, binding)
  writeJson(homePath(home, "bindings"), { bindings: Object.fromEntries(bindings) })
}

function marksIn(gitFolder: string): string[] {
  return (textOf(join(gitFolder, MARKS)).match(/\S+/g) ?? [])
    .filter((mark) => RandomId.safeParse(mark).success)
    .reverse()
}

/** `origin`, or else the first, if there is one. Hooks ask, so it is read without starting git. */
function remoteIn(gitFolder: string): string[] {
  const remotes = [...textOf(join(gitFolder, "config")).matchAll(/^\s*\[remote "(.+)"\][^[]*?^\s*url\s*=\s*(.*\S)/gm)]
  const url = (remotes.find(([, name]) => name === "origin") ?? remotes[0])?.[2]
  if (!url) return []
  const name = normaliseRemote(url)
  // A remote on this disk is named by its last folder alone, which an unrelated one can share.
  return [`remote ${name.includes("/") ? name : url.replace(/^file:\/\//, "")}`]
}

function textOf(file: string): string {
  return ifPresent(file, (path) => readFileSync(path, "utf8"), "")
}
