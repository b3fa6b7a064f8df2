/** A peer's Markdown as a tree. Agents write globs, paths and sums outside backticks, and those must read as sent. */
import MarkdownIt from "markdown-it"

export type Node = string | Element
export interface Element {
  tag: string
  children: Node[]
  /** A link's address, a code block's language, or a list item's number or bullet. */
  detail?: string
}

/**
 * Images load from elsewhere, references hide text, and entities bring back the characters that the server exposed.
 * Escapes would eat the backslashes of a path or a pattern, and an underlined heading the `---` of a diff.
 */
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true })
parser.disable(["image", "reference", "entity", "escape", "lheading"])
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false })
parser.validateLink = (url) => /^https?:\/\//i.test(url) && URL.canParse(url)
parser.normalizeLink = (url) => url
// Decoding escapes and punycode would bring back hidden and look-alike characters.
parser.normalizeLinkText = (text) => text

type Token = ReturnType<typeof parser.parse>[number]

/** No one writes deeper, and drawing recurses. */
const MAX_DEPTH = 24
const WORD = /[\p{L}\p{N}]+/gu
const BEFORE_EMPHASIS = /(^|[\s("“])$/
const AFTER_EMPHASIS = /^[.,:;!?)"”]*(\s|$)/
const EMPHASISED = /^[\p{L}\p{N}"“].*[^\s/\\]$|^[\p{L}\p{N}]$/su
/** A code block's language is not drawn, so anything longer must be. */
const LANGUAGE = /^[\w+#]{0,12}$/

/** If Markdown would drop a word, such as a link's title or a table's extra cell, the whole text is given as it is. */
export function treeOf(text: string): Node[] {
  const tokens = parser.parse(text, {}).flatMap((token) => token.children ?? token)
  const tree = nested(tokens)
  const kept = new Set(tree && wordsOf(tree).match(WORD))
  const isWhole = tree && (text.match(WORD) ?? []).every((word) => kept.has(word))
  return isWhole ? settled(tree) : [{ tag: "plain", children: [text] }]
}

/** One line of Markdown, without its marks. */
export function plainLine(line: string): string {
  return textOf(treeOf(line)) || line
}

export function textOf(nodes: Node[]): string {
  return nodes
    .map((node) => (typeof node === "string" ? node : node.tag === "br" ? "\n" : textOf(node.children)))
    .join("")
}

function wordsOf(nodes: Node[]): string {
  return nodes
    .map((node) => (typeof node === "string" ? node : `${node.detail ?? ""} ${wordsOf(node.children)}`))
    .join(" ")
}

/** Undefined if it is too deep. */
function nested(tokens: Token[]): Node[] | undefined {
  const root: Node[] = []
  const open = [root]
  for (const token of tokens) {
    const siblings = open.at(-1) ?? root
    if (token.hidden) continue
    if (token.nesting === 0) siblings.push(leaf(token))
    else if (token.nesting === -1) open.pop()
    else {
      const element = {
        tag: token.tag,
        children: [],
        detail: String(token.attrGet("href") ?? token.info + token.markup),
      }
      siblings.push(element)
      if (open.push(element.children) > MAX_DEPTH) return undefined
    }
  }
  return root
}

function leaf({ type, tag, content, info }: Token): Node {
  if (type === "text") return content
  if (type !== "fence" && type !== "code_block") return { tag, children: [content] }
  const detail = info.trim()
  return LANGUAGE.test(detail)
    ? { tag: "pre", children: [content], detail }
    : { tag: "pre", children: [`${detail}\n${content}`] }
}

/** Emphasis counts only as `**` or `~~` around whole words, since `*cache*` is also a glob. Any other is put back as typed. */
function settled(nodes: Node[]): Node[] {
  const around = (index: number, step: 1 | -1): string => {
    const node = nodes[index + step]
    // The parser leaves an empty text beside a double mark.
    return node === "" ? around(index + step, step) : textOf(node ? [node] : [])
  }
  return nodes.flatMap((node, index): Node[] => {
    if (typeof node === "string") return node ? [node] : []
    const { tag, detail = "" } = node
    const children = settled(node.children)
    if (!["em", "strong", "s"].includes(tag)) return [{ ...node, children }]
    const isMeant =
      ["**", "~~"].includes(detail) &&
      BEFORE_EMPHASIS.test(around(index, -1).slice(-1)) &&
      AFTER_EMPHASIS.test(around(index, 1)) &&
      EMPHASISED.test(textOf(children))
    return isMeant ? [{ tag, children }] : [detail, ...children, detail]
  })
}
