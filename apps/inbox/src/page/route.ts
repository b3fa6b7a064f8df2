import { useLayoutEffect, useState } from "preact/hooks"

export const VIEWS = {
  inbox: "Inbox",
  me: "Waiting on you",
  them: "Waiting on others",
  decisions: "Decisions",
  people: "People",
}
export type View = keyof typeof VIEWS

/** The `open` of the form for a new message. */
export const NEW = "new"

/** Where the person is. It lives in the address's fragment, so that Back and reload keep it and no server sees it. */
export interface Route {
  view: View
  room?: string
  unread?: string
  words?: string
  /** A thread's key, an invitation's id, or `NEW`. */
  open?: string
  /** The message to start at. */
  at?: string
  /** Set once the person has opened it. A narrow window then shows it in place of the list. */
  reading?: string
}

export function currentRoute(): Route {
  const { view = "", ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)))
  return { ...rest, view: Object.hasOwn(VIEWS, view) ? (view as View) : "inbox" }
}

/** `replace` is for a move that Back should skip. */
export function go(route: Route, how: "push" | "replace" = "push"): void {
  const hash = `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`
  if (hash === location.hash) return
  history[how === "push" ? "pushState" : "replaceState"](null, "", hash)
  dispatchEvent(new Event("popstate"))
}

export function change(part: Partial<Route>, how?: "push" | "replace"): void {
  go({ ...currentRoute(), ...part }, how)
}

export function read({ key, at }: { key: string; at?: string }): void {
  change({ open: key, at, reading: "1" })
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute)
  useLayoutEffect(() => {
    const update = (): void => setRoute(currentRoute())
    addEventListener("popstate", update)
    return () => removeEventListener("popstate", update)
  }, [])
  return route
}
