import { useEffect, useState } from "preact/hooks"
import type { Hits } from "../view.ts"
import { call } from "./api.ts"

const TYPING_PAUSE_MS = 200

export interface Search {
  hits?: Hits
  failure?: string
  further(): void
}

/** Searches as the words are typed. A result for earlier words is never shown. */
export function useSearch(words: string): Search {
  const [result, setResult] = useState<{ words: string } & Omit<Search, "further">>()
  const [from, setFrom] = useState<{ words: string; hits: Hits }>()
  const earlier = from?.words === words ? from.hits : undefined

  useEffect(() => {
    if (!words) return setFrom(undefined)
    let wanted = true
    const timer = setTimeout(async () => {
      const outcome = await call("search", { words, before: earlier?.next }).then(
        ({ messages, lookedAt, next }) => ({
          hits: {
            next,
            messages: [...(earlier?.messages ?? []), ...messages],
            lookedAt: lookedAt + (earlier?.lookedAt ?? 0),
          },
        }),
        ({ message }: Error) => ({ failure: message }),
      )
      if (wanted) setResult({ words, ...outcome })
    }, TYPING_PAUSE_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [words, earlier])

  const { hits, failure } = result?.words === words ? result : {}
  return { hits, failure, further: () => setFrom(hits && { words, hits }) }
}
