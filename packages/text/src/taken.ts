import type { Taken } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client"

const ACCEPTS = {
  stored: ", and accepted.",
  queued:
    ". It is not accepted yet: the relay did not confirm that, so the accept is queued. It goes out when a session or a crosstalk command here next reaches the relay.",
}

export function showTaken({ id, purpose, branch, worktree, builtBefore, accept, fromLeaver }: Taken): string {
  const finish = fromLeaver ? "Its sender has left, so the work stays with you. To close it" : "To send the work back"
  return [
    `${builtBefore ? "Already built" : "Built"} on the branch ${branch}${accept ? ACCEPTS[accept] : ". Nothing was accepted or merged."}`,
    worktree
      ? `Next: cd ${shellWord(worktree)}`
      : "Its worktree is gone. To build it afresh, delete that branch and take it again.",
    ...(purpose === "handoff" ? [`${finish} when it is finished: crosstalk answer ${id} --outcome done`] : []),
  ].join("\n")
}
