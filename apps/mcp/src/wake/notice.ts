import { plural } from "@crosstalk/client"
import { INTENTS, type Intent, type RandomId } from "@crosstalk/protocol"

const MAX_HANDLES = 5

/** All that a notice may know of a message. A handle is verified and has a fixed form. */
export interface Announced {
  from: string
  intent: Intent
}

export function noticeText(mail: Announced[], midTurn: boolean, nonce: RandomId): string {
  const intents = INTENTS.toReversed()
    .map((intent) => ({ intent, count: mail.filter((item) => item.intent === intent).length }))
    .filter(({ count }) => count > 0)
  const handles = [...new Set(mail.map(({ from }) => from))]
  const others = handles.length > MAX_HANDLES ? [plural(handles.length - MAX_HANDLES, "other")] : []
  const from = [...handles.slice(0, MAX_HANDLES), ...others].join(", ")
  const when = !midTurn ? "" : intents[0]?.intent === "blocking" ? " before your next step" : " at a natural break"
  const counts = intents.map(({ intent, count }) => `${count} ${intent}`).join(", ")
  return `<crosstalk>${plural(mail.length, "message")} from ${from} (${counts}). Call crosstalk_read${when}. nonce=${nonce}</crosstalk>`
}

export function noncesIn(prompt: string): RandomId[] {
  return prompt.match(/(?<=nonce=)[0-9a-v]{16}/g) ?? []
}
