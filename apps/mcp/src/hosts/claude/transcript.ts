import { createReadStream } from "node:fs"
import { createInterface } from "node:readline"
import { setTimeout as pause } from "node:timers/promises"
import { parseJson, SECOND_MS } from "@crosstalk/protocol"
import * as z from "zod"
import { lastTurns, type Remark, requireTranscript } from "../common/turns.ts"

/** The host notes a tool call at once, and writes the rows that led to it a moment later. */
const WRITE_PATIENCE_MS = 2 * SECOND_MS
const POLL_MS = 50

const Content = z.union([
  z.string(),
  z.array(z.object({ type: z.string(), id: z.string().optional(), text: z.string().optional() })),
])
const Origin = z.object({ kind: z.string() })
const Row = z
  .object({
    type: z.string(),
    uuid: z.string(),
    parentUuid: z.string().nullable(),
    toolUseId: z.string(),
    isSidechain: z.boolean(),
    isMeta: z.boolean(),
    origin: Origin,
    promptSource: z.string(),
    turnOrigin: z.string(),
    message: z.object({ content: Content }),
    attachment: z
      .object({ type: z.string(), hookEvent: z.string(), content: z.unknown(), origin: Origin, prompt: Content })
      .partial(),
  })
  .partial()
type Row = z.infer<typeof Row>

/**
 * The last few turns: a human's prompts, and the assistant's text. Tool results, notices and
 * compaction summaries are `user` rows too, and would leak other people's mail.
 */
export async function recentTurns(transcript: string | undefined, count: number): Promise<string> {
  return lastTurns(writtenRemarks(requireTranscript(transcript)), count)
}

async function writtenRemarks(transcript: string): Promise<Remark[]> {
  const deadline = performance.now() + WRITE_PATIENCE_MS
  for (;;) {
    const { remarks, caughtUp } = await readTranscript(transcript)
    if (caughtUp || performance.now() > deadline) return remarks
    await pause(POLL_MS)
  }
}

async function readTranscript(transcript: string): Promise<{ remarks: Remark[]; caughtUp: boolean }> {
  const remarks: Remark[] = []
  const remarksUpTo = new Map<Row["parentUuid"], number>([[null, 0]])
  const writtenCalls = new Set<string | undefined>()
  let lastCall: string | undefined
  for await (const line of createInterface({
    input: createReadStream(transcript),
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    const row = parseJson(Row, line)
    if (!row || row.isSidechain) continue
    const content = row.message?.content
    const prompt = promptIn(row)
    if (prompt !== undefined) {
      // Rewound turns stay in the file, and the next prompt names an earlier row as its parent.
      remarks.splice(remarksUpTo.get(row.parentUuid) ?? remarks.length)
      remarks.push({ speaker: "Human", text: prompt })
    } else if (startsOtherTurn(row)) {
      remarks.push({ speaker: "Other", text: "" })
    } else if (row.type === "assistant") {
      if (Array.isArray(content)) for (const { id } of content) writtenCalls.add(id)
      remarks.push({ speaker: "Assistant", text: textOf(content) })
    } else if (row.type === "call-started") {
      lastCall = row.toolUseId
    }
    if (row.uuid) remarksUpTo.set(row.uuid, remarks.length)
  }
  return { remarks, caughtUp: !lastCall || writtenCalls.has(lastCall) }
}

/** What a human typed: at the start of a turn, or while one ran. */
function promptIn({ type, isMeta, origin, promptSource, message, attachment }: Row): string | undefined {
  if (attachment?.type === "queued_command" && attachment.origin?.kind === "human") return textOf(attachment.prompt)
  if (type !== "user" || isMeta || !(origin ? origin.kind === "human" : promptSource === "sdk")) return undefined
  return textOf(message?.content).replace(
    /^<command-message>.*\n<command-name>(.*)<\/command-name>(?:\n<command-args>([\s\S]*)<\/command-args>)?$/,
    (_markup, name: string, args = "") => `${name} ${args}`.trim(),
  )
}

/** After a notice that woke the session or kept it from stopping, the assistant's text is about someone else's message. */
function startsOtherTurn({ type, origin, promptSource, turnOrigin, attachment }: Row): boolean {
  if (type === "user") return Boolean(origin ?? promptSource ?? turnOrigin)
  return (
    attachment?.type === "hook_additional_context" &&
    attachment.hookEvent === "Stop" &&
    String(attachment.content).includes("<crosstalk>")
  )
}

function textOf(content: z.infer<typeof Content> = ""): string {
  if (typeof content === "string") return content
  return content.flatMap((block) => (block.type === "text" ? (block.text ?? []) : [])).join("\n")
}
