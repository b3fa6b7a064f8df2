import { badInput, failure } from "@crosstalk/protocol"

/** `Other` is a prompt that no human typed, such as a notice. What the assistant says after it is about others' mail. */
export interface Remark {
  speaker: "Human" | "Assistant" | "Other"
  text: string
}

/** The text of a `turns` slice: a human's last few prompts, and the assistant's replies to them. */
export async function lastTurns(reading: Promise<Remark[]>, count: number): Promise<string> {
  const all = await reading.catch((error: NodeJS.ErrnoException) => {
    throw failure("file_failed", `Not sent: this session's transcript cannot be read (${error.code ?? error.message}).`)
  })
  let humanTurn = false
  const remarks = all.filter(({ speaker, text }) => {
    if (speaker === "Assistant") return humanTurn && text
    humanTurn = speaker === "Human"
    return humanTurn
  })
  const [start] = remarks.flatMap(({ speaker }, index) => (speaker === "Human" ? index : [])).slice(-count)
  if (start === undefined) throw badInput("Not sent: this session's transcript holds no prompt by a human yet.")
  return remarks
    .slice(start)
    .map(({ speaker, text }) => `${speaker}: ${text}`)
    .join("\n\n")
}

export function requireTranscript(path: string | undefined): string {
  if (path) return path
  throw badInput("Not sent: a turns slice needs a host with the crosstalk plugin. Send a text slice instead.")
}
