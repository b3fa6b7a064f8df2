/** Runs beside each Copilot CLI conversation. It wakes it, and reports the end of a turn that Esc has stopped. */
import { readSettings } from "@crosstalk/client/settings"
import { copilotKey } from "../hosts/copilot/hooks.ts"
import { keepListening, report } from "../hosts/linked/client.ts"

/** The part of Copilot's SDK that we use. */
interface CopilotSession {
  sessionId: string
  send(message: { prompt: string; source: "system" }): Promise<unknown>
  log(message: string): Promise<void>
  on(type: "session.idle", listener: (event: { data: { aborted?: boolean } }) => void): void
}

export function extend(session: CopilotSession, installedHome: string): void {
  const { home } = readSettings(installedHome)
  const key = copilotKey(session.sessionId)
  session.on("session.idle", ({ data }) => data.aborted && report(home, key, { type: "aborted" }))
  keepListening(home, () => key, {
    wake: async ({ notice }) => void (await session.send({ prompt: notice, source: "system" })),
    say: ({ news }) => session.log(news),
  })
}
