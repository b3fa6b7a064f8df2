import { appendFileSync, lstatSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { badInput, type RandomId } from "@crosstalk/protocol"
import { git } from "../git.ts"
import { unlessMissing } from "../home/files.ts"
import { oneLine } from "../text/fence.ts"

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

export function hasEntry(root: string, id: RandomId): boolean {
  return new RegExp(`^[-*+] +\\*\\*[^*]+\\*\\* \`id=${id}\``, "m").test(readText(join(root, DECISIONS)) ?? "")
}

/** Says whether it also had to tell git to merge the file by union. */
export async function appendEntry(root: string, entry: DecisionEntry): Promise<{ setUnionMerge: boolean }> {
  const setUnionMerge = (await git(root, ["check-attr", "merge", "--", DECISIONS])).endsWith(": unspecified")
  const attributes = join(root, ".gitattributes")
  const rule = `/${DECISIONS} merge=union`
  const needsRule = setUnionMerge && !readText(attributes)?.includes(rule)
  appendLine(join(root, DECISIONS), entryLine(entry), "# Decisions\n\n")
  if (needsRule) appendLine(attributes, rule, "")
  return { setUnionMerge: needsRule }
}

/** One write in append mode: no byte that was there changes, and writers that race lose nothing. */
function appendLine(path: string, line: string, heading: string): void {
  try {
    appendFileSync(path, `${heading}${line}\n`, { flag: "ax", flush: true })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error
    const text = readText(path) ?? ""
    const newline = text.includes("\r\n") ? "\r\n" : "\n"
    appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : newline}${line}${newline}`, { flush: true })
  }
}

function readText(path: string): string | undefined {
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw badInput(`Not recorded: ${path} is a folder, or a symbolic link that could lead anywhere.`)
  const bytes = unlessMissing(() => readFileSync(path), undefined)
  if (bytes?.includes(0)) throw badInput(`Not recorded: ${path} is UTF-16 or binary. Save it as UTF-8 and try again.`)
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
