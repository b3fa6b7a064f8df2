import { render } from "preact"
import { enter } from "./api.ts"
import { App } from "./app.tsx"

// If this fails, the next poll shows the error.
const tryToEnter = (): Promise<void> => enter().catch(() => {})

// Pasting the full URL into an open tab changes only the hash, and does not reload the page.
addEventListener("hashchange", tryToEnter)
await tryToEnter()
render(<App />, document.body.appendChild(document.createElement("div")))
