import { useLayoutEffect } from "preact/hooks"

const SHORTCUTS = {
  "j k": "Next and previous thread",
  Enter: "Open it",
  r: "Reply or answer",
  "Ctrl Enter": "Send",
  c: "New message",
  e: "Mark read",
  u: "Only unread, or all",
  "/": "Search",
  "1 2 3 4 5": "Change view",
  Esc: "Back",
  "?": "This list",
}

/** Single-key shortcuts, of which only Esc works while the person types. */
export function useKeys(keys: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const field = (event.target as HTMLElement).closest<HTMLElement>("input, textarea, select")
      const run = keys[event.key]
      const modified = event.ctrlKey || event.metaKey || event.altKey
      const isTaken = field
        ? event.key !== "Escape"
        : event.key === "Enter" && (event.target as HTMLElement).closest("a, button, summary")
      if (!run || isTaken || modified || event.isComposing || document.querySelector(":popover-open")) return
      event.preventDefault()
      run()
    }
    document.addEventListener("keydown", onKeyDown)
    return () => document.removeEventListener("keydown", onKeyDown)
  })
}

/** A handler for a text field's keys that sends on Ctrl-Enter or ⌘-Enter. */
export function onSendKeys(send: () => unknown): (event: KeyboardEvent) => void {
  return ({ key, ctrlKey, metaKey }) => void (key === "Enter" && (ctrlKey || metaKey) && send())
}

export function Shortcuts() {
  return (
    <div id="shortcuts" popover="auto">
      <h2>Keyboard</h2>
      {Object.entries(SHORTCUTS).map(([keys, effect]) => (
        <p key={keys}>
          <span>{effect}</span>
          {keys.split(" ").map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
        </p>
      ))}
    </div>
  )
}
