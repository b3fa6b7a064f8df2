import assert from "node:assert/strict"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { KIB, sizeName } from "../code.ts"
import { awaitReceipt, nextNotice, uniqueText } from "../mail.ts"
import { type Figure, type Measure, onEachDatabase } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"

type Asker = (question: string) => Promise<string>
type Answerer = (id: string, text: string) => Promise<string>

export const ask: Measure = {
  name: "ask",
  run: onEachDatabase((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const { askByTool, answerByTool } = toolsOf(paul, marie)
      const askByCommand: Asker = async (text) => JSON.stringify(await stage.paul.json("ask", "marie", text))
      const answerByCommand: Answerer = async (id, text) =>
        (await stage.marie.json<{ id: string }>("answer", id, text)).id

      const figures: Figure[] = []
      for (const bytes of quick ? [100] : [100, 32 * KIB]) {
        const rounds = await sample(quick ? 1 : 15, async () => ({
          "MCP ask to MCP answer": await exchange(marie, askByTool, answerByTool, bytes),
          "crosstalk ask to MCP answer": await exchange(marie, askByCommand, answerByTool, bytes),
          "MCP ask to crosstalk answer": await exchange(marie, askByTool, answerByCommand, bytes),
        }))
        figures.push(...medians(rounds, `${sizeName(bytes)} each way`))
      }
      return figures
    }),
  ),
}

export function toolsOf(paul: Host, marie: Host): { askByTool: Asker; answerByTool: Answerer } {
  return {
    askByTool: (text) => paul.use("ask", { to: "marie", text }),
    answerByTool: async (message_id, text) => idIn(await marie.use("answer", { message_id, text })),
  }
}

/** From the ask to its return, while Marie's session reads on the notice and answers at once. */
export async function exchange(marie: Host, asker: Asker, answerer: Answerer, bytes: number): Promise<number> {
  const [question, answer] = [uniqueText(bytes), uniqueText(bytes)]
  const answering = nextNotice(marie).then(async () => answerer(idIn(await marie.use("read")), answer))
  const [[ms, result], answerId] = await Promise.all([timed(() => asker(question)), answering])
  assert(result.includes(answer), "The ask did not return the answer.")
  await awaitReceipt(marie, answerId)
  return ms
}
