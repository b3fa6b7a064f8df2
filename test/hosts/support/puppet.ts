import { onTestFinished } from "vitest"
import { until } from "../../support/until.ts"
import { type Model, type Reply, type Script, startModel, type Turn } from "./model.ts"

export const SUBTASK = "a task for a subagent"

/** A model whose every request waits for the test to answer it, so a session is busy for as long as the test likes. */
export interface Puppet extends Model {
  /** Waits for the host's next request, and gives what is new in it. */
  hears(patienceMs?: number): Promise<string>
  /** Ends the turn. */
  says(text: string): void
  calls(tool: string, input?: Record<string, unknown>): void
}

/** `aside` gets the requests of a stand-in, and of a subagent whose task holds `SUBTASK`. */
export async function startPuppet(): Promise<Puppet & { aside: Puppet }> {
  const isAside = ({ request }: Turn) =>
    request.tools?.some(({ name }) => name === "mcp__crosstalk__question") ||
    JSON.stringify(request.messages[0]).includes(SUBTASK)
  const model = await startModel((turn) => (isAside(turn) ? aside : main).take(turn))
  onTestFinished(model.close)
  const [main, aside] = [puppetOf(model), puppetOf(model)]
  return { ...main, aside }
}

function puppetOf(model: Model): Puppet & { take: Script } {
  const turns: Turn[] = []
  const replies: ((reply: Reply) => void)[] = []
  let heard = -1
  return {
    ...model,
    turns,
    take(turn) {
      turns.push(turn)
      return new Promise((resolve) => replies.push(resolve))
    },
    async hears(patienceMs) {
      if (!(await until(() => turns.length > heard + 1, patienceMs))) throw new Error("The model was not asked.")
      heard += 1
      return turns[heard]?.text ?? ""
    },
    says: (text) => replies[heard]?.({ text }),
    calls: (tool, input = {}) => replies[heard]?.({ tool, input }),
  }
}
