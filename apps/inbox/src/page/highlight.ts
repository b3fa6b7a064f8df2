import type { RefObject } from "preact"
import { useLayoutEffect } from "preact/hooks"

/** Where these spellings stand in the text under `root`, whatever their case. */
export function rangesOf(root: Element, spellings: string[]): Range[] {
  if (spellings.length === 0) return []
  const pattern = new RegExp(spellings.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "giu")
  const ranges: Range[] = []
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { 0: match, index } of node.textContent?.matchAll(pattern) ?? []) {
      const range = new Range()
      range.setStart(node, index)
      range.setEnd(node, index + match.length)
      ranges.push(range)
    }
  }
  return ranges
}

/** Marks a search's matches without changing the elements, and again whenever they change. */
export function useHighlight(root: RefObject<Element | null>, spellings: string[]): void {
  useLayoutEffect(() => {
    const element = root.current
    if (!element || spellings.length === 0) return
    const mark = (): void => {
      const highlight = new Highlight()
      for (const range of rangesOf(element, spellings)) highlight.add(range)
      CSS.highlights.set("match", highlight)
    }
    const observer = new MutationObserver(mark)
    observer.observe(element, { subtree: true, childList: true, characterData: true })
    mark()
    return () => {
      observer.disconnect()
      CSS.highlights.delete("match")
    }
  }, [spellings.join(" ")])
}
