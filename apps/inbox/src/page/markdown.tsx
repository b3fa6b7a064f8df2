import { type ComponentChild, h } from "preact"
import { useMemo } from "preact/hooks"
import { lineClass } from "./diff.tsx"
import { type Element, type Node, textOf, treeOf } from "./markdown-tree.ts"

/** No peer's text is ever parsed as HTML. Each block takes the direction of its own words. */
export function Markdown({ text }: { text: string }) {
  return <div class="prose">{useMemo(() => treeOf(text).map((node) => drawn(node, "auto")), [text])}</div>
}

function drawn(node: Node, dir?: "auto"): ComponentChild {
  if (typeof node === "string") return node
  const { tag, detail = "" } = node
  if (tag === "a") return linkOf(node)
  if (tag === "br" || tag === "hr") return h(tag, null)
  if (tag === "pre") return <pre>{codeOf(textOf(node.children), detail)}</pre>
  const children = node.children.map((child) => drawn(child))
  if (tag === "plain" || /^h\d$/.test(tag))
    return (
      <p class={tag === "plain" ? tag : "title"} dir={dir}>
        {children}
      </p>
    )
  // An item keeps its own number or sign: `- old` and `+ new` are often a diff.
  if (tag === "li") return <li data-marker={detail === "*" ? "•" : detail}>{children}</li>
  return h(tag, { dir: tag === "code" ? "ltr" : dir }, children)
}

function linkOf({ detail = "", children }: Element): ComponentChild {
  const url = new URL(detail)
  // A link's words can name one site while it leads to another.
  const namesItsSite = `${textOf(children)}/`.startsWith(`${url.origin}/`)
  return (
    <a href={url.href} target="_blank" rel="noopener noreferrer">
      {children.map((child) => drawn(child))}
      {!namesItsSite && <small> ({url.host})</small>}
    </a>
  )
}

function codeOf(code: string, language: string): ComponentChild {
  if (language !== "diff" && language !== "patch") return code
  return code.split(/^/m).map((line) => h("span", { class: `line ${lineClass(line)}` }, line))
}
