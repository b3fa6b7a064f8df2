import { render } from "preact"
import { App } from "./app.tsx"
import { keepDrafts } from "./drafts.ts"
import { link } from "./link.ts"

/** Takes the secret out of the address bar, if the fragment is one and no route. */
function takeSecret(): string | undefined {
  const secret = /^#([\w-]+)$/.exec(location.hash)?.[1]
  if (secret) history.replaceState(null, "", location.pathname + location.search)
  return secret
}

// Pasting the full address into an open tab changes only the fragment, and does not reload the page.
addEventListener("popstate", () => {
  const secret = takeSecret()
  if (secret) link.open(secret)
})
keepDrafts()
link.open(takeSecret())
render(<App />, document.body.appendChild(document.createElement("div")))
