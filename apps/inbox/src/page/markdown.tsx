import MarkdownIt from "markdown-it"
import { type ComponentChild, h } from "preact"
import { useMemo } from "preact/hooks"

/** Images load from elsewhere, references hide text, and entities bring back the characters that the server exposed. */
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable(["image", "reference", "entity"])
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false })
parser.validateLink = (url) => /^https?:\/\//i.test(url) && URL.canParse(url)
// Decoding escapes and punycode would bring back hidden and look-alike characters.
parser.normalizeLinkText = (text) => text

type Token = ReturnType<typeof parser.parse>[number]

const LINE_CLASSES: Record<string, string> = { "+": "insert", "-": "delete", "@": "hunk" }

/** Builds elements from the parser's tokens. No peer's text is ever parsed as HTML. */
export function Markdown({ text }: { text: string }) {
  return <div class="prose">{useMemo(() => elementsOf(parser.parse(text, {})), [text])}</div>
}

function elementsOf(tokens: Token[]): ComponentChild[] {
  const outer: { opener: Token; siblings: ComponentChild[] }[] = []
  let current: ComponentChild[] = []
  for (const token of tokens) {
    if (token.nesting === 1) {
      outer.push({ opener: token, siblings: current })
      current = []
      continue
    }
    const closed = token.nesting === -1 ? outer.pop() : undefined
    const element = closed ? container(closed.opener, current) : leaf(token)
    current = closed?.siblings ?? current
    current.push(element)
  }
  return current
}

function container(opener: Token, children: ComponentChild[]): ComponentChild {
  if (opener.hidden) return children
  if (opener.tag === "ol") return <ol start={Number(opener.attrGet("start") ?? 1)}>{children}</ol>
  if (opener.tag !== "a") return h(/^h\d$/.test(opener.tag) ? "h4" : opener.tag, null, children)
  const url = new URL(String(opener.attrGet("href")))
  // A link's words can name one site while it leads to another.
  const [words] = children
  const namesItsSite = children.length === 1 && typeof words === "string" && `${words}/`.startsWith(`${url.origin}/`)
  return (
    <a href={url.href} target="_blank" rel="noopener noreferrer">
      {children}
      {!namesItsSite && <small> ({url.host})</small>}
    </a>
  )
}

function leaf({ type, content, info, children }: Token): ComponentChild {
  switch (type) {
    case "inline":
      return elementsOf(children ?? [])
    case "softbreak":
    case "hardbreak":
      return <br />
    case "hr":
      return <hr />
    case "code_inline":
      return <code>{content}</code>
    case "fence":
    case "code_block":
      return <pre>{/^(diff|patch)$/.test(info.trim()) ? content.split(/^/m).map(diffLine) : content}</pre>
    default:
      return content
  }
}

function diffLine(line: string): ComponentChild {
  return <span class={`line ${LINE_CLASSES[line.charAt(0)] ?? ""}`}>{line}</span>
}
