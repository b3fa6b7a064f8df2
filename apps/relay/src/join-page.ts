import { createHash } from "node:crypto"
import type { FastifyInstance } from "fastify"

const STYLE = `
:root { color-scheme: light dark; --soft: light-dark(#636678, #999cad); --line: light-dark(#e4e4eb, #2b2d37) }
body { max-width: 36rem; margin: 10vh auto; padding: 0 1.25rem; font: 16px/1.55 Inter, system-ui, sans-serif;
  background: light-dark(#fff, #16171c); color: light-dark(#1b1c24, #e7e8ee) }
h1 { font-size: 1.7rem; letter-spacing: -.02em; line-height: 1.2 }
h2 { margin: 2rem 0 0; font-size: 1rem }
p { margin: .4rem 0; color: var(--soft) }
pre { margin: .7rem 0; padding: .8rem 1rem; border: 1px solid var(--line); border-radius: 10px; user-select: all;
  background: light-dark(#f6f6f9, #101115); font: 13px/1.6 ui-monospace, "JetBrains Mono", Menlo, Consolas, monospace;
  white-space: pre-wrap; overflow-wrap: anywhere }
button { padding: .45rem .9rem; border: 0; border-radius: 7px; background: #4f52d9; color: #fff; font: inherit;
  font-size: .9rem; cursor: pointer }
#cut { color: light-dark(#bd2c36, #ff8b8f) }
footer { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--line); font-size: .875rem }
`

/** The command is pasted into a shell, so it takes only a fragment that can hold nothing for a shell to run. */
const SCRIPT = `
const [command, copy, cut, unsent] = ["command", "copy", "cut", "unsent"].map((id) => document.getElementById(id))
function show() {
  const escaped = /%(?:25)*23(.*)/.exec(location.pathname)
  const path = location.pathname.replace(/\\/?(%.*)?$/, "")
  const link = location.origin + path + (escaped ? "#" + escaped[1] : location.hash)
  unsent.hidden = Boolean(escaped)
  const whole = /^[\\w.~:/[\\]-]+#[\\da-f]{33,}$/i.test(link)
  command.textContent = 'crosstalk join "' + (whole ? link : "THE WHOLE LINK") + '"'
  cut.hidden = whole
  copy.hidden = !whole || !navigator.clipboard
}
copy.onclick = () => navigator.clipboard.writeText(command.textContent).then(() => { copy.textContent = "Copied" })
addEventListener("hashchange", show)
show()
`

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>An invitation to crosstalk</title>
<style>${STYLE}</style>
<main>
<h1>You are invited to crosstalk</h1>
<p>It lets your Claude Code sessions tell, ask and hand work to a colleague's. You join in a terminal, not here.</p>
<h2>1. Install the package that your colleague sent you</h2>
<p>It needs Node 20.19 or later.</p>
<pre>npm install -g ./crosstalk-sessions-*.tgz</pre>
<h2>2. Join with this link</h2>
<p>It shows who invited you, and asks before it changes anything.</p>
<pre id="command">crosstalk join "THE WHOLE LINK"</pre>
<p id="cut" hidden>This address lacks its secret, the part after #, or that part is damaged. Copy the whole link again.</p>
<button id="copy" type="button" hidden>Copy the command</button>
</main>
<footer><p>Opening this page does not use up the link<span id="unsent">, and sends its secret nowhere</span>. Whoever has the link can join with it, so keep it to yourself.</p></footer>
<script>${SCRIPT}</script>
</html>
`

const hashed = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`

const HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-security-policy": `default-src 'none'; script-src ${hashed(SCRIPT)}; style-src ${hashed(STYLE)}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
}

/** For someone who clicked an invitation link. Its policy lets it load nothing and connect nowhere. */
export async function joinPage(server: FastifyInstance): Promise<void> {
  // A mail filter may have escaped the link's `#`, which makes the secret part of the path.
  server.get("/join*", ({ url }, reply) =>
    /^\/join\/?($|\?|%(25)*23)/.test(url) ? reply.headers(HEADERS).send(PAGE) : reply.callNotFound(),
  )
}
