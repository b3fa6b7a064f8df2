/** Changes to a host's configuration folder, recorded so that an uninstall leaves it as it was. */
import { createHash } from "node:crypto"
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { replaceFile } from "@crosstalk/client/disk"
import { failure } from "@crosstalk/protocol"
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
} from "jsonc-parser"

/** One value in a file of JSON, which may have comments. With `adds`, the value is an item of the list at `path`. */
export interface Edit {
  file: string
  path: string[]
  value: unknown
  adds?: boolean
}

interface Changes {
  files: string[]
  /** Those that did not exist, the deepest first. */
  folders: string[]
  /** `existed`: how many steps of the path were there. */
  edits: (Edit & { existed: number; before?: unknown })[]
  texts: Record<string, { before: string | null; after: string }>
}

export function settingIn(file: string, path: string[]): unknown {
  return valueAt(readText(file) ?? "", path)
}

export function isApplied({ file, path, value, adds }: Edit): boolean {
  const now = settingIn(file, path)
  return adds ? Array.isArray(now) && now.includes(value) : isDeepStrictEqual(now, value)
}

/** What is installed in one configuration folder. A person may have several, which share the plugin's files in `root`. */
export class HostFiles {
  readonly #root: string
  readonly #records: string
  readonly #record: string

  constructor(root: string, config: string) {
    this.#root = root
    this.#records = join(root, "installs")
    this.#record = join(this.#records, `${createHash("sha256").update(config).digest("hex").slice(0, 12)}.json`)
  }

  get isInstalled(): boolean {
    return existsSync(this.#record)
  }

  get hasOthers(): boolean {
    return this.#otherRecords().length > 0
  }

  /** The first of our files or edits that is no longer there. */
  missing(): string | undefined {
    const { files, edits } = changesIn(this.#record)
    return files.find((file) => !existsSync(file)) ?? edits.find((edit) => !isApplied(edit))?.file
  }

  /** Replaces the last install. `files` are ours alone, by path. */
  write(files: Record<string, string>, edits: Edit[]): void {
    for (const { file } of edits) requireJson(file)
    if (!this.isInstalled) this.#requireNoneOfTheirs(Object.keys(files))
    this.erase()
    const needed = edits.filter((edit) => !isApplied(edit))
    const changes: Changes = { files: Object.keys(files), folders: [], edits: [], texts: {} }
    for (const edit of needed) {
      const before = readText(edit.file)
      const text = changes.texts[edit.file]?.after ?? before ?? ""
      const existed =
        edit.path.findLastIndex((_, index) => valueAt(text, edit.path.slice(0, index + 1)) !== undefined) + 1
      changes.edits.push({ ...edit, existed, before: valueAt(text, edit.path) })
      changes.texts[edit.file] = {
        before,
        after: withValue(text, edit.adds ? [...edit.path, -1] : edit.path, edit.value),
      }
    }
    const contents = {
      ...files,
      ...Object.fromEntries(Object.entries(changes.texts).map(([file, { after }]) => [file, after])),
    }
    changes.folders = [...new Set(Object.keys(contents).flatMap(missingFolders))].sort().reverse()
    // The record comes first, so that an install which fails half way can be undone.
    writeText(this.#record, JSON.stringify(changes))
    for (const [file, text] of Object.entries(contents)) writeText(file, text)
  }

  /** A value that the user has changed since is theirs, and stays. */
  erase(): void {
    const { files, folders, edits, texts } = changesIn(this.#record)
    const shared = this.#otherRecords().flatMap((record) => changesIn(record).files)
    for (const file of files) if (!shared.includes(file)) rmSync(file, { force: true })
    for (const [file, { before, after }] of Object.entries(texts)) {
      if (readText(file) !== after) continue
      if (before === null) rmSync(file)
      else writeText(file, before)
    }
    for (const edit of edits.toReversed().filter(isApplied)) writeText(edit.file, undone(edit))
    for (const folder of folders) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
    rmSync(this.#record, { force: true })
  }

  /** Files that a deleted home has left are ours too. One of them names the plugin's folder. */
  #requireNoneOfTheirs(files: string[]): void {
    const present = files.filter((file) => !file.startsWith(this.#root) && existsSync(file))
    if (present.length === 0 || present.some((file) => readText(file)?.includes(basename(this.#root)))) return
    throw failure(
      "file_failed",
      `${present[0]} is not crosstalk's, so nothing was changed. Give it another name first.`,
    )
  }

  #otherRecords(): string[] {
    return (existsSync(this.#records) ? readdirSync(this.#records) : [])
      .map((name) => join(this.#records, name))
      .filter((record) => record.endsWith(".json") && record !== this.#record)
  }
}

function changesIn(record: string): Changes {
  return JSON.parse(readText(record) ?? "null") ?? { files: [], folders: [], edits: [], texts: {} }
}

function undone({ file, path, value, adds, existed, before }: Changes["edits"][number]): string {
  let text = readText(file) ?? ""
  if (adds) text = withoutValue(text, [...path, (valueAt(text, path) as unknown[]).indexOf(value)])
  else text = before === undefined ? withoutValue(text, path) : withValue(text, path, before)
  for (let depth = path.length; depth > existed; depth--) {
    const made = path.slice(0, depth)
    if (/^(\{\}|\[\])$/.test(JSON.stringify(valueAt(text, made)) ?? "")) text = withoutValue(text, made)
  }
  return text
}

function valueAt(text: string, path: string[]): unknown {
  // Through JSON, since the parser's objects have no prototype.
  const all = JSON.parse(JSON.stringify(parse(withoutMark(text), [], { allowTrailingComma: true }) ?? {}))
  return path.reduce((value, key) => value?.[key], all)
}

function withValue(text: string, path: JSONPath, value: unknown): string {
  const json = withoutMark(text)
  const formattingOptions = { insertSpaces: !/^\t/m.test(json), tabSize: /^ +/m.exec(json)?.[0].length ?? 2 }
  return text.slice(0, text.length - json.length) + applyEdits(json, modify(json, path, value, { formattingOptions }))
}

/** The library's own removal takes the comments beside a value with it. This takes only one comma. */
function withoutValue(text: string, path: JSONPath): string {
  // With a space for the mark, so that offsets hold.
  const tree = parseTree(withoutMark(text).padStart(text.length))
  const value = tree && findNodeAtLocation(tree, path)
  const item = value?.parent?.type === "property" ? value.parent : value
  if (!item) return text
  const siblings = item.parent?.children ?? []
  const comma = commaAfter(text, item) ?? commaAfter(text, siblings[siblings.indexOf(item) - 1])
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(item.offset + item.length))
  const start = endsLine ? text.slice(0, item.offset).replace(/\r?\n[ \t]*$/, "").length : item.offset
  const cuts = [{ offset: start, length: item.offset + item.length - start }, ...(comma ? [comma] : [])]
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  )
}

function commaAfter(text: string, node: Node | undefined): { offset: number; length: number } | undefined {
  if (!node) return undefined
  const scanner = createScanner(text, true)
  scanner.setPosition(node.offset + node.length)
  scanner.scan()
  const offset = scanner.getTokenOffset()
  return text[offset] === "," ? { offset, length: 1 } : undefined
}

function requireJson(file: string): void {
  const errors: ParseError[] = []
  parse(withoutMark(readText(file) ?? ""), errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors.length > 0)
    throw failure("file_failed", `${file} is not valid JSON, so nothing was changed. Mend it first.`)
}

function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, "")
}

function missingFolders(path: string): string[] {
  return existsSync(dirname(path)) ? [] : [dirname(path), ...missingFolders(dirname(path))]
}

export function readText(file: string): string | null {
  return existsSync(file) ? readFileSync(file, "utf8") : null
}

/** Keeps the file's mode and follows a symlink, since settings often live among dotfiles. */
export function writeText(file: string, text: string): void {
  const target = existsSync(file) ? realpathSync(file) : file
  mkdirSync(dirname(target), { recursive: true })
  replaceFile(target, text, { mode: statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600, flush: true })
}
