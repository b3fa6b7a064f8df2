import { render } from "preact"
import { enter } from "./api.ts"
import { App } from "./app.tsx"

// The page's next look says so if this fails.
const tryToEnter = (): Promise<void> => enter().catch(() => {})

// Pasting the whole address into an open tab loads nothing anew.
addEventListener("hashchange", tryToEnter)
await tryToEnter()
render(<App />, document.body.appendChild(document.createElement("div")))
