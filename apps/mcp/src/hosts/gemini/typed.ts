import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"

/**
 * Whether the human has typed since the conversation last moved. Any hook that keeps a turn going makes a prompt of its
 * reason, which looks like a human's. Only what was typed enters the input history.
 */
export function hasJustTyped(session: string, transcript: string): boolean {
  try {
    const history: { sessionId: string; timestamp: string }[] = JSON.parse(
      readFileSync(join(transcript, "..", "..", "logs.json"), "utf8"),
    )
    const typed = history.findLast(({ sessionId }) => sessionId === session)
    return !!typed && Date.parse(typed.timestamp) >= statSync(transcript).mtimeMs
  } catch {
    // A headless run keeps no history.
    return false
  }
}
