/** Runs beside each Copilot CLI conversation. It wakes it, and reports the end of a turn that Esc or a failure has stopped. */
import { readSettings } from "@crosstalk/client/settings"
import { keepListening, report } from "../hosts/bridged/client.ts"
import { copilotKey } from "../hosts/copilot/hooks.ts"

/** The part of Copilot's SDK that we use. */
interface CopilotSession {
  sessionId: string
  send(message: { prompt: string; source: "system" }): Promise<unknown>
  log(message: string): Promise<void>
  on(type: "session.idle" | "session.error", listener: (event: { data: { aborted?: boolean } }) => void): void
}

export function extend(session: CopilotSession, installedHome: string): void {
  const { home } = readSettings(installedHome)
  const key = copilotKey(session.sessionId)
  let failed = false
  session.on("session.error", () => {
    failed = true
  })
  session.on("session.idle", ({ data }) => {
    if (data.aborted || failed) report(home, key, { type: "aborted" })
    failed = false
  })
  keepListening(home, () => key, {
    wake: async ({ notice }) => void (await session.send({ prompt: notice, source: "system" })),
    say: ({ news }) => session.log(news),
  })
}
