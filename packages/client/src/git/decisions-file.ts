import { closeSync, fsyncSync, lstatSync, openSync, readFileSync, rmSync, truncateSync, writeSync } from "node:fs"
import { join } from "node:path"
import { failure, MAX_LABEL_CHARS, type RandomId } from "@crosstalk/protocol"
import { about } from "../base/disk.ts"
import { oneLine } from "../base/harmless.ts"
import { shortened } from "../base/strings.ts"
import { unlessMissing } from "../store/files.ts"
import { git } from "./git.ts"

export const DECISIONS = "DECISIONS.md"

export interface DecisionEntry {
  id: RandomId
  by: string
  at: Date
  text: string
  rationale?: string
  supersedes?: RandomId
}

/**
 * One line an entry. git's union driver shares lines that two branches have in common, and would
 * weave longer entries together. The attribution comes first and the text cannot start a line,
 * so the text cannot forge either.
 */
function entryLine({ id, by, at, text, rationale, supersedes }: DecisionEntry): string {
  const when = `${at.toISOString().slice(0, 16).replace("T", " ")} UTC`
  const facts = [`**${when}, ${by}**`, `\`id=${id}\``, supersedes && `supersedes \`${supersedes}\``]
    .filter(Boolean)
    .join(" ")
  return `- ${facts}: ${inert(text)}${rationale?.trim() ? ` **Why:** ${inert(rationale)}` : ""}`
}

/** An entry as the file has it. One that a person wrote by hand has only its line and its text. */
export type FiledDecision = Partial<DecisionEntry> & { line: number; text: string }

const ENTRY = /^[-*+] +\*\*([^*]+)\*\* `id=([0-9a-v]{16})`(?: supersedes `([0-9a-v]{16})`)?:?/
const ATTRIBUTION = /^(?:(\d{4}-\d\d-\d\d \d\d:\d\d) UTC, )?(.*)/s
const HEADING = /^#{1,6}\s/
const LIST_ITEM = /^([-*+]|\d+[.)])\s/

export function hasEntry(root: string, id: RandomId): boolean {
  const lines = (readText(join(root, DECISIONS)) ?? "").split(/\r\n?|\n/)
  return lines.some((line) => line.includes(id) && parseEntry(line)?.id === id)
}

/** Our own entries, and each list item or passage that a person wrote, under the heading that it has. */
export function parseDecisions(markdown: string): FiledDecision[] {
  const blocks: { line: number; heading: string; lines: string[] }[] = []
  let heading = ""
  let inCode = false
  for (const [index, text] of markdown.split(/\r\n?|\n/).entries()) {
    const last = blocks.at(-1)
    // An entry of ours ends a code block that somebody left open.
    if (ENTRY.test(text)) inCode = false
    const isHeading = !inCode && HEADING.test(text)
    const endsItem = /^\S/.test(text) && last?.lines.at(-1) === "" && LIST_ITEM.test(last.lines[0] ?? "")
    if (isHeading) heading = /^# decisions\s*$/i.test(text) ? "" : text
    if (isHeading) blocks.push({ line: index + 1, heading: "", lines: [heading] })
    else if (!last || (!inCode && (endsItem || LIST_ITEM.test(text))))
      blocks.push({ line: index + 1, heading, lines: [text] })
    else last.lines.push(text.trimEnd())
    if (/^\s*(```|~~~)[^`]*$/.test(text)) inCode = !inCode
  }
  return blocks.flatMap(({ line, heading, lines }) => {
    const text = lines.join("\n").trim()
    return text
      ? [{ line, ...(parseEntry(text) ?? { text: `${shortened(heading, MAX_LABEL_CHARS)}\n${text}`.trim() }) }]
      : []
  })
}

/** The reverse of `entryLine`. */
function parseEntry(block: string): Omit<FiledDecision, "line"> | undefined {
  const [facts, attribution = "", id, supersedes] = ENTRY.exec(block) ?? []
  if (!facts) return undefined
  const [, when, by] = ATTRIBUTION.exec(attribution) ?? []
  const at = new Date(`${when?.replace(" ", "T")}Z`)
  const [text = "", ...reasons] = block.slice(facts.length).split("**Why:**")
  const plain = (escaped: string): string =>
    escaped.trim().replace(/(?<![`\\])`[^`]+`(?!`)|\\([\\`<*_])/g, (match, character?: string) => character ?? match)
  return {
    ...{ id, by, supersedes, at: Number.isNaN(at.getTime()) ? undefined : at },
    ...{ text: plain(text), rationale: plain(reasons.join("**Why:**")) || undefined },
  }
}

/** Says whether it also had to tell git to merge the file by union. */
export async function appendEntry(root: string, entry: DecisionEntry): Promise<{ setUnionMerge: boolean }> {
  const setUnionMerge = (await git(root, ["check-attr", "merge", "--", DECISIONS])).endsWith(": unspecified")
  const attributes = join(root, ".gitattributes")
  const rule = `/${DECISIONS} merge=union`
  const needsRule = setUnionMerge && !readText(attributes)?.includes(rule)
  // A file that is unfit is refused before anything changes.
  readText(join(root, DECISIONS))
  if (needsRule) appendLine(attributes, rule, "")
  // Last, so that any failure means that it was not recorded.
  appendLine(join(root, DECISIONS), entryLine(entry), "# Decisions\n\n")
  return { setUnionMerge: needsRule }
}

/** One write in append mode: no byte that was there changes, and writers that race lose nothing. */
function appendLine(path: string, line: string, heading: string): void {
  try {
    appendWhole(path, `${heading}${line}\n`, "ax")
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error
    const text = readText(path) ?? ""
    const newline = text.includes("\r\n") ? "\r\n" : "\n"
    appendWhole(path, `${text === "" || text.endsWith("\n") ? "" : newline}${line}${newline}`, "a")
  }
}

/** A full disk takes what fits of a write. That part is taken back, unless another writer's line has followed it. */
function appendWhole(path: string, text: string, flag: "a" | "ax"): void {
  const bytes = Buffer.from(text)
  const descriptor = openSync(path, flag)
  let written = 0
  try {
    while (written < bytes.length) written += writeSync(descriptor, bytes, written)
    fsyncSync(descriptor)
  } catch (error) {
    const file = readFileSync(path)
    const start = file.length - written
    if (flag === "ax" && start === 0) rmSync(path)
    else if (written > 0 && file.subarray(start).equals(bytes.subarray(0, written))) truncateSync(path, start)
    throw about(path, error)
  } finally {
    closeSync(descriptor)
  }
}

function readText(path: string): string | undefined {
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw failure("file_failed", `Not recorded: ${path} is a folder, or a symbolic link that could lead anywhere.`)
  const bytes = unlessMissing(() => readFileSync(path), undefined)
  if (bytes?.includes(0))
    throw failure("file_failed", `Not recorded: ${path} is UTF-16 or binary. Save it as UTF-8 and try again.`)
  return bytes && new TextDecoder().decode(bytes)
}

/**
 * Markdown on one line, in which no HTML can draw a second entry and no bold can pass for an attribution.
 * A code span stays as it is. Any other backtick is escaped, or it could pair up with one of a span's.
 */
function inert(text: string): string {
  return oneLine(text.trim()).replace(/(?<![`\\])`[^`]+`(?!`)|[`\\]|<(?=[a-z/!?])|([*_])(?=\1)/gi, (match) =>
    match.length > 1 ? match : `\\${match}`,
  )
}
