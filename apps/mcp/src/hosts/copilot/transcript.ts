import * as z from "zod"
import { JsonLines } from "../bridged/json-lines.ts"
import type { Remark } from "../common/turns.ts"

const Row = z.object({
  type: z.string(),
  timestamp: z.string(),
  /** Set for a subagent's. */
  agentId: z.string().optional(),
  data: z
    .object({
      content: z.string(),
      /** Of a prompt that no human typed. */
      source: z.string(),
      allowAllPermissions: z.boolean(),
      newMode: z.string(),
    })
    .partial(),
})

export async function copilotRemarks(transcript: string): Promise<Remark[]> {
  return (await new JsonLines(transcript, Row).newRows()).flatMap(({ type, agentId, data }): Remark[] => {
    const text = data.content ?? ""
    if (agentId) return []
    if (type === "user.message")
      return [{ speaker: data.source || text.includes("<crosstalk>") ? "Other" : "Human", text }]
    return type === "assistant.message" ? [{ speaker: "Assistant", text }] : []
  })
}

/** What Copilot writes in its transcript and tells no hook. */
export class SessionFacts {
  lastPrompt = { at: 0, byHuman: false }
  /** Esc stopped the last turn. */
  aborted = false
  readonly #rows: JsonLines<z.infer<typeof Row>>
  #allowsAll = false
  #inAutopilot = false

  constructor(transcript: string) {
    this.#rows = new JsonLines(transcript, Row)
  }

  get asksFirst(): boolean {
    return !this.#allowsAll && !this.#inAutopilot
  }

  async catchUp(): Promise<void> {
    for (const { type, timestamp, agentId, data } of await this.#rows.newRows()) {
      if (agentId) continue
      if (type === "user.message") this.lastPrompt = { at: Date.parse(timestamp), byHuman: !data.source }
      if (type === "user.message" || type === "abort") this.aborted = type === "abort"
      if (type === "session.permissions_changed") this.#allowsAll = data.allowAllPermissions !== false
      if (type === "session.mode_changed") this.#inAutopilot = data.newMode === "autopilot"
    }
  }
}
