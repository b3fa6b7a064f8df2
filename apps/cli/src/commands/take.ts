import { take } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

export function takeHandoff(terminal: Terminal, id: string, { into }: { into?: string }): Promise<void> {
  return withClient(terminal, async (client) => {
    const { fence } = terminal
    const consent = (from: string, settingsPatch: string): Promise<void> => {
      const warning = "This changes what Claude Code obeys or runs when you open it there:"
      if (settingsPatch) terminal.aside([warning, ...fence.caution, fence.quote(settingsPatch)].join("\n"))
      return terminal.insist(`Build and accept this handoff from ${from}?`)
    }
    const taken = await take(client, id, { folder: into, fence, consent })
    const { branch, worktree, builtBefore } = taken
    await terminal.result(
      taken,
      [
        `${builtBefore ? "Already built" : "Built"} on the branch ${branch}, and accepted.`,
        worktree
          ? `Next: cd ${shellWord(worktree)}`
          : `Its worktree is gone. To build it afresh, delete that branch and take it again.`,
        `When it is finished: crosstalk answer ${taken.id} --outcome done`,
      ].join("\n"),
    )
  })
}
