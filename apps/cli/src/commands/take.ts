import { showTaken } from "@crosstalk/text"
import { builtWorktree } from "../calling-session.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

const QUESTIONS = {
  handoff: "Build and accept this handoff",
  returned: "Build the work that came back",
  review: "Build, only to review it, this diff",
}

export function takeHandoff(
  terminal: Terminal,
  id: string,
  { into, review }: { into?: string; review?: boolean },
): Promise<void> {
  return withAccount(terminal, async (account) => {
    const fence = terminal.asideFence
    const consent = (from: string, settingsPatch: string, purpose: keyof typeof QUESTIONS): Promise<void> => {
      const warning = "This changes what an agent obeys or runs when you open it there:"
      if (settingsPatch) terminal.aside([warning, ...fence.caution, fence.quote(settingsPatch)].join("\n"))
      return terminal.insist(`${QUESTIONS[purpose]} from ${from}?`)
    }
    const taken = await account.messages.take(id, { folder: into, review, consent })
    if (taken.worktree && taken.purpose !== "review") builtWorktree(taken.worktree)
    await terminal.result(taken, showTaken(taken))
  })
}
