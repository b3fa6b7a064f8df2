import type { Letter, Standing } from "../mail/letter.ts"
import { type Fence, oneLine } from "./fence.ts"
import { ago } from "./words.ts"

const STANDINGS: Record<Standing, string | undefined> = {
  peer: undefined,
  self: "written by you",
  former_peer: "no longer your peer",
  removed_device: "from a device that they have since removed",
}

/** Outside the fence stands only what was verified and has a fixed form. All that the sender chose is inside. */
export function showLetter(letter: Letter, fence: Fence, words = wordsOf(letter)): string {
  const { from, intent, standing, storedAt, message } = letter
  const facts = [
    `from=${from}`,
    `id=${message.id}`,
    `intent=${intent}`,
    message.replyTo && `reply_to=${message.replyTo}`,
  ]
  const notes = [ago(storedAt), STANDINGS[standing]]
  return `${facts.filter(Boolean).join(" ")} (${notes.filter(Boolean).join("; ")})\n${fence.quote(words)}`
}

/** Everything that the sender chose: a line of labels, then the text. */
export function wordsOf({ message }: Letter): string {
  const { text, origin, toSession, thread, topic, fromAgent } = message.content
  const labels = Object.entries({ ...origin, agent: fromAgent, "for your session": toSession, thread, topic })
    .filter(([, value]) => value)
    .map(([label, value = ""]) => `${label}: ${oneLine(value)}`)
  return labels.length > 0 ? `[${labels.join(", ")}]\n${text}` : text
}
