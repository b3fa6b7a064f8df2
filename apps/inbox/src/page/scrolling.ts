import type { RefObject } from "preact"
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks"
import { rangesOf } from "./highlight.ts"

/** A message, and how far past its top the reader is scrolled. With no offset, its first match is brought into sight. */
export interface Spot {
  id: string
  offset?: number
}

/** The spot that this history entry had for a thread, before a reload or a step away. */
export function spotLeftIn(thread: string): Spot | undefined {
  return history.state?.thread === thread ? history.state.spot : undefined
}

/** Scrolls the reader on the person's own steps, and never for new mail, which only sets `hasMoreBelow`. */
export function useScrolling(thread: string, start: Spot | undefined, lastId: string | undefined, matches: string[]) {
  const ref = useRef<HTMLElement>(null)
  const due = useRef(start)
  const [seenLast, setSeenLast] = useState<string>()

  const onScroll = (): void => {
    const pane = ref.current
    const last = lastId ? document.getElementById(lastId) : null
    if (pane && last && last.offsetTop < pane.scrollTop + pane.clientHeight) setSeenLast(lastId)
  }
  const onScrollEnd = (): void => {
    const scrolled = ref.current?.scrollTop ?? 0
    const cards = [...(ref.current?.querySelectorAll<HTMLElement>(".message") ?? [])]
    const top = cards.find((card) => card.offsetTop + card.offsetHeight > scrolled)
    if (top) history.replaceState({ thread, spot: { id: top.id, offset: scrolled - top.offsetTop } }, "")
  }
  useLayoutEffect(() => {
    if (seenLast === undefined) setSeenLast(lastId)
    if (due.current && ref.current && scrollTo(ref.current, due.current, matches)) due.current = undefined
    onScroll()
  })
  return {
    pane: { ref, onScroll, onScrollEnd },
    hasMoreBelow: seenLast !== undefined && seenLast !== lastId,
    /** Takes effect once that message is drawn. */
    goTo(id: string): void {
      due.current = { id }
    },
  }
}

/** Gives false if the message is not drawn yet, or its pane is hidden. */
function scrollTo(pane: HTMLElement, { id, offset }: Spot, matches: string[]): boolean {
  const card = document.getElementById(id)
  if (!card || pane.clientHeight === 0) return false
  const wanted = (): number => card.offsetTop + (offset ?? 0)
  pane.scrollTop = wanted()
  if (offset === undefined) {
    const { top, bottom, height } = pane.getBoundingClientRect()
    const match = rangesOf(card, matches)[0]?.getBoundingClientRect()
    if (match && match.bottom > bottom) pane.scrollTop += match.top - top - height / 2
    return true
  }
  // The spot may be in a diff that is still loading. It is sought until it is reached, or the person scrolls.
  let reached = pane.scrollTop
  const growth = new ResizeObserver(() => {
    if (pane.scrollTop !== reached || reached >= Math.floor(wanted())) return growth.disconnect()
    pane.scrollTop = wanted()
    reached = pane.scrollTop
  })
  growth.observe(card)
  return true
}

/** Whether an element has ever been on the screen. */
export function useSeen(element: RefObject<Element | null>): boolean {
  const [seen, setSeen] = useState(false)
  useEffect(() => {
    if (seen || !element.current) return
    const observer = new IntersectionObserver((entries) => entries.some((each) => each.isIntersecting) && setSeen(true))
    observer.observe(element.current)
    return () => observer.disconnect()
  }, [seen])
  return seen
}
