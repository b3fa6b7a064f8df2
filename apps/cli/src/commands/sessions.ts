import { oneLine, shortened } from "@crosstalk/client"
import { failure, Refused, SECOND_MS } from "@crosstalk/protocol"
import { bodyOf, explain, headingOf, sessionLine, showApproval } from "@crosstalk/text"
import { isAgentShell, showing } from "../calling-session.ts"
import { messageJson } from "../message-json.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

const MAX_LINE_CHARS = 300

export function watchTraffic(terminal: Terminal, { project }: { project?: string }): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { fence } = terminal
    const stop = new AbortController()
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort())
    const say = (line: string): Promise<void> => terminal.write(`${new Date().toLocaleTimeString("en-GB")} ${line}\n`)
    if (!terminal.json)
      await terminal.write(
        `${["Watching your sessions and mail. Nothing is marked read. Ctrl-C stops.", ...fence.caution].join("\n")}\n`,
      )

    let shown = new Map<string, string>()
    let away = false
    for await (const seen of account.messages.watch(project, stop.signal)) {
      if (seen instanceof Refused) {
        if (terminal.json) throw seen
        if (!away) await say(explain(seen))
        away = true
        continue
      }
      for (const received of seen.messages) showing(account, received)
      // One JSON value cannot be a stream, so it is a snapshot.
      if (terminal.json)
        return terminal.result({ sessions: seen.sessions, messages: seen.messages.map(messageJson) }, "")
      if (away) await say("The relay is back.")
      away = false
      const current = new Map(seen.sessions.map((session) => [session.name, sessionLine("me", session)]))
      for (const name of shown.keys()) if (!current.has(name)) await say(`me/${name}: closed`)
      for (const [name, line] of current) if (shown.get(name) !== line) await say(line)
      shown = current
      for (const received of seen.messages) {
        const { origin, toSession } = received.message.content
        const path = `${origin.session ?? "terminal"} → ${toSession ?? received.to}`
        await say(
          `${headingOf(received)}\n${fence.quote(`${path}: ${shortened(oneLine(bodyOf(received)), MAX_LINE_CHARS)}`)}`,
        )
      }
    }
  })
}

export function approve(terminal: Terminal): Promise<void> {
  if (!terminal.interactive || isAgentShell)
    throw failure(
      "not_agreed",
      "Only a person at a terminal can approve, outside any agent, and --yes cannot stand in for one.",
    )
  return withAccount(terminal, async (account) => {
    let requests = await account.approvals.pending()
    if (requests.length === 0)
      terminal.aside("Nothing waits for approval. Waiting for a session that has CROSSTALK_APPROVALS=1; Ctrl-C stops.")
    while (requests.length === 0) {
      await account.approvals.changed(SECOND_MS)
      requests = await account.approvals.pending()
    }
    const verdicts: { tool: string; allow: boolean; counted: boolean }[] = []
    for (const request of requests) {
      terminal.aside(showApproval(request))
      const allow = await terminal.humanAnswers("Allow it?")
      if (allow === undefined) break
      verdicts.push({ tool: request.tool, allow, counted: await account.approvals.answer(request, allow) })
    }
    const lines = verdicts.map(
      ({ tool, allow, counted }) =>
        `${oneLine(tool)}: ${counted ? (allow ? "allowed" : "denied") : "too late, it was settled elsewhere"}`,
    )
    await terminal.result(verdicts, lines.join("\n") || "No answer was given.")
  })
}
