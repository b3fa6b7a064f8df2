import { createReadStream } from "node:fs"
import { createInterface } from "node:readline"
import { badInput, parseJson } from "@crosstalk/protocol"
import * as z from "zod"

const Row = z.object({
  type: z.string(),
  isSidechain: z.boolean().optional(),
  isMeta: z.boolean().optional(),
  origin: z.object({ kind: z.string() }).optional(),
  promptSource: z.string().optional(),
  message: z.object({
    content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]),
  }),
})

/**
 * The last few turns: a human's prompts, and the assistant's text. Tool results, notices and
 * compaction summaries are `user` rows too, and would leak other people's mail.
 */
export async function recentTurns(transcript: string | undefined, count: number): Promise<string> {
  if (!transcript)
    throw badInput("Not sent: a turns slice needs Claude Code with the crosstalk plugin. Send a text slice instead.")
  const turns: string[][] = []
  let humanTurn = false
  try {
    for await (const line of createInterface({
      input: createReadStream(transcript),
      crlfDelay: Number.POSITIVE_INFINITY,
    })) {
      const row = parseJson(Row, line)
      if (!row || row.isSidechain || row.isMeta) continue
      const { content } = row.message
      const text =
        typeof content === "string"
          ? content
          : content.flatMap((block) => (block.type === "text" ? (block.text ?? []) : [])).join("\n")
      if (!text) continue
      if (row.type === "assistant" && humanTurn) turns.at(-1)?.push(`Assistant: ${text}`)
      if (row.type !== "user" || !(row.origin || row.promptSource)) continue
      // In a turn that a notice started, the assistant's text is mostly about someone else's message.
      humanTurn = row.origin ? row.origin.kind === "human" : row.promptSource === "sdk"
      if (humanTurn && turns.push([`Human: ${text}`]) > count) turns.shift()
    }
  } catch (error) {
    throw badInput(`Not sent: this session's transcript cannot be read (${(error as NodeJS.ErrnoException).code}).`)
  }
  if (turns.length === 0) throw badInput("Not sent: this session's transcript holds no prompt by a human yet.")
  return turns.flat().join("\n\n")
}
