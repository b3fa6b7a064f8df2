import { createHash } from "node:crypto"
import { installCommands, SAFE_TO_PASTE } from "@crosstalk/protocol"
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

/**
 * Reads the address as `parseLink` reads a pasted link. The commands go into a shell, so they take only the secret's
 * digits, and a relay's URL that holds nothing for a shell to run.
 */
const SCRIPT = String.raw`
const templates = ${JSON.stringify(installCommands("RELAY_URL", undefined, "WHOLE_LINK"))}
const [commands, cut, unsent] = ["commands", "cut", "unsent"].map((id) => document.getElementById(id))
function show() {
  const address = (location.pathname + location.hash)
    .replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/\n[\s>]*|\s|%e2%80%[8a][\da-f]|%c2%a[0d]/gi, "")
  const [, path = "", word, rest = ""] = /^(.*?)\/(join)\/?[#*](.*)$/i.exec(address) ?? []
  const [secret] = /^1(?:[\da-f]{96}|[\da-f]{32}(?![\da-f]))/i.exec(rest) ?? []
  const relay = location.origin + (word === "join" ? path : path.toLowerCase())
  const whole = Boolean(secret) && ${SAFE_TO_PASTE}.test(relay)
  cut.hidden = whole
  commands.hidden = !whole
  unsent.hidden = /[%*]/.test(location.pathname)
  for (const [shell, template] of Object.entries(templates)) {
    const command = whole ? template.replace(/RELAY_URL|WHOLE_LINK/g, (name) => name === "RELAY_URL" ? relay : relay + "/join#" + secret.toLowerCase()) : ""
    const copy = document.getElementById("copy-" + shell)
    document.getElementById(shell).textContent = command
    copy.hidden = !navigator.clipboard
    copy.onclick = () => navigator.clipboard.writeText(command).then(() => { copy.textContent = "Copied" })
  }
}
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
<p>It lets your coding agents tell, ask and hand work to a colleague's. You join in a terminal, not here.</p>
<p id="cut" hidden>This link is cut short: its secret, the part after #, is missing or damaged. Copy the whole link again.</p>
<div id="commands" hidden>
<p>One command installs it from this relay and joins. It needs Node 20.19 or later, shows who invited you, and asks before it pairs.</p>
<h2>On macOS or Linux</h2>
<pre id="posix"></pre>
<button id="copy-posix" type="button">Copy the command</button>
<h2>In PowerShell</h2>
<pre id="powershell"></pre>
<button id="copy-powershell" type="button">Copy the command</button>
<h2>If your colleague sent you a command, use that one</h2>
<p>Theirs checks the download against their own copy. These trust this relay, and on plain http the network too.</p>
</div>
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
  // A mail filter may have escaped the link's `#` or made it a `*`, which makes the secret part of the path.
  server.get("/join*", ({ url }, reply) =>
    /^\/join\/?($|[?*]|%(25)*2[3a])/i.test(url) ? reply.headers(HEADERS).send(PAGE) : reply.callNotFound(),
  )
}
