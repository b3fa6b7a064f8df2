import * as z from "zod"
import { JsonLines } from "../bridged/json-lines.ts"
import type { Remark } from "../common/turns.ts"

const Item = z.object({ type: z.string(), content: z.array(z.object({ text: z.string().optional() })).catch([]) })
const Row = z.object({ payload: z.object({ type: z.enum(["task_started", "item_completed"]), item: Item.optional() }) })

const SPEAKERS: Record<string, Remark["speaker"]> = {
  UserMessage: "Human",
  AgentMessage: "Assistant",
  // A notice that kept the turn from ending.
  HookPrompt: "Other",
}

export async function codexRemarks(transcript: string): Promise<Remark[]> {
  return (await new JsonLines(transcript, Row).newRows()).flatMap(({ payload: { item } }) => {
    // A turn is nobody's until a human's message comes.
    const speaker = item ? SPEAKERS[item.type] : "Other"
    return speaker ? { speaker, text: item?.content.flatMap(({ text }) => text ?? []).join("\n") ?? "" } : []
  })
}
