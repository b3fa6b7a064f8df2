import * as z from "zod"
import { JsonLines } from "../bridged/json-lines.ts"
import type { Remark } from "../common/turns.ts"
import { isHumanPrompt } from "./hooks.ts"

const Content = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))])
const Message = z.object({ id: z.string(), type: z.string(), content: Content })
const Row = z.union([Message, z.object({ $rewindTo: z.string() })])
type Message = z.infer<typeof Message>

/** A message is written again whenever it changes. */
async function messagesIn(transcript: string): Promise<Message[]> {
  const messages = new Map<string, Message>()
  for (const row of await new JsonLines(transcript, Row).newRows()) {
    if ("id" in row) messages.set(row.id, row)
    else {
      const ids = [...messages.keys()]
      for (const id of ids.slice(Math.max(0, ids.indexOf(row.$rewindTo)))) messages.delete(id)
    }
  }
  return [...messages.values()]
}

export async function geminiRemarks(transcript: string): Promise<Remark[]> {
  return (await messagesIn(transcript)).flatMap(({ type, content }): Remark[] => {
    // A prompt's later parts are files that it names, and what hooks added.
    const text = typeof content === "string" ? content : content[0]?.text
    if (text === undefined) return []
    if (type === "user") return [{ speaker: isHumanPrompt(text) ? "Human" : "Other", text }]
    return type === "gemini" ? [{ speaker: "Assistant", text }] : []
  })
}

/** Esc fires no hook, and leaves only this line. */
export async function wasCancelled(transcript: string): Promise<boolean> {
  const said = (await messagesIn(transcript)).filter(({ type, content }) => type === "info" || isPrompt(type, content))
  return said.findLast(({ type, content }) => type === "user" || content === "Request cancelled.")?.type === "info"
}

function isPrompt(type: string, content: Message["content"]): boolean {
  return type === "user" && (typeof content === "string" || content[0]?.text !== undefined)
}
