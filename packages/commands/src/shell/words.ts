import type { CommandArgument, WordPart } from "unbash"

export const MAX_PARSED_CHARS = 100_000
const MAX_RESCANNED_CHARS = 1_000_000

/** The parser may scan the rest of a line again for each substitution and here-document, which takes seconds. */
export const tooLargeToParse = (line: string): boolean =>
  line.length > MAX_PARSED_CHARS || line.length * (line.match(/[$<>]\(|<</g)?.length ?? 0) > MAX_RESCANNED_CHARS

export interface Word {
  /** As typed. */
  text: string
  /** Without its quotes and escapes. Nothing is expanded. */
  value: string
  /** A pattern is a glob or a brace list. An unknown word holds a variable or a substitution. */
  kind: "literal" | "pattern" | "unknown"
  /** What every word that it expands to starts with. */
  start: string
}

export const literal = (value: string): Word => ({ text: value, value, kind: "literal", start: value })

export function wordOf(node: CommandArgument): Word {
  const { text } = node
  if (node.type === "Assignment") return { text, value: text, kind: "unknown", start: "" }
  const parts = (node.parts ?? []).flatMap((part): readonly WordPart[] =>
    part.type === "DoubleQuoted" ? part.parts : [part],
  )
  let start = ""
  for (const part of parts) {
    if (!isLiteral(part)) return { text, value: node.value, kind: parts.every(isPlain) ? "pattern" : "unknown", start }
    start += part.value
  }
  return { ...literal(node.value), text }
}

const isLiteral = (part: WordPart) => part.type === "Literal" || part.type === "SingleQuoted"

const isPlain = (part: WordPart): boolean =>
  isLiteral(part) || ((part.type === "Glob" || part.type === "BraceExpansion") && !/[$`(]/.test(part.text))
