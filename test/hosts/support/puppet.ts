import { onTestFinished } from "vitest"
import { until } from "../../support/until.ts"
import { type Model, type Reply, startModel } from "./model.ts"

/** A model whose every request waits for the test to answer it, so a session is busy for as long as the test likes. */
export interface Puppet extends Model {
  /** Waits for the host's next request, and gives what is new in it. */
  hears(patienceMs?: number): Promise<string>
  /** Ends the turn. */
  says(text: string): void
  calls(tool: string, input?: Record<string, unknown>): void
}

export async function startPuppet(): Promise<Puppet> {
  const replies: ((reply: Reply) => void)[] = []
  const model = await startModel(() => new Promise((resolve) => replies.push(resolve)))
  onTestFinished(model.close)
  let heard = -1
  return {
    ...model,
    async hears(patienceMs) {
      if (!(await until(() => model.turns.length > heard + 1, patienceMs))) throw new Error("The model was not asked.")
      heard += 1
      return model.turns[heard]?.text ?? ""
    },
    says: (text) => replies[heard]?.({ text }),
    calls: (tool, input = {}) => replies[heard]?.({ tool, input }),
  }
}
