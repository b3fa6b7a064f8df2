import type { News } from "@crosstalk/client"
import { Refused } from "@crosstalk/protocol"
import { adviceFor } from "./advice.ts"
import { diskFailure } from "./disk.ts"
import { type Fence, freshFence } from "./fence.ts"

/** What a person or a model reads of any error. A peer's words in it go inside `fence`. */
export function explain(thrown: unknown, fence: Fence = freshFence()): string {
  const error = diskFailure(thrown) ?? thrown
  if (!(error instanceof Refused)) return error instanceof Error ? error.message : String(error)
  const { refusal, cause } = error
  const quoted = "quoted" in refusal && refusal.quoted ? `\n${fence.quote(refusal.quoted)}` : ""
  return adviceFor(refusal) + quoted + (cause instanceof Error ? ` ${explain(cause, fence)}` : "")
}

export function showNews(news: News, fence?: Fence): string {
  return typeof news === "string" ? news : [news.line, explain(news.cause, fence)].filter(Boolean).join(" ")
}

/** A refusal's code and fields, with its explanation as `message`. */
export function errorFields(thrown: unknown, fence: Fence): { code: string; message: string } {
  const error = diskFailure(thrown) ?? thrown
  const message = explain(error, fence)
  if (!(error instanceof Refused)) return { code: "failed", message }
  const { refusal } = error
  return {
    ...refusal,
    ...("problem" in refusal && { problem: message }),
    ...("quoted" in refusal && refusal.quoted && { quoted: fence.quote(refusal.quoted) }),
    message,
  }
}
