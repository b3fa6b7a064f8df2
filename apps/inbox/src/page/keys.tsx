import { useLayoutEffect } from "preact/hooks"

const SHORTCUTS = {
  "j k": "Next and previous thread",
  Enter: "Open it",
  r: "Reply or answer",
  "Ctrl Enter": "Send",
  e: "Mark read",
  "/": "Search",
  "1 2 3 4 5": "Change view",
  Esc: "Back",
  "?": "This list",
}

/** Single-key shortcuts, disabled while the person types. */
export function useKeys(keys: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const field = (event.target as HTMLElement).closest<HTMLElement>("input, textarea, select")
      if (field && event.key === "Escape") field.blur()
      const run = keys[event.key]
      const modified = event.ctrlKey || event.metaKey || event.altKey
      if (!run || field || modified || document.querySelector(":popover-open")) return
      event.preventDefault()
      run()
    }
    document.addEventListener("keydown", onKeyDown)
    return () => document.removeEventListener("keydown", onKeyDown)
  })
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
