import { useCallback, useEffect, useRef, useState } from "preact/hooks"
import { type State, snapshot } from "./api.ts"

const POLL_MS = 1000
/** A hidden tab polls only to update the count in its title. */
const HIDDEN_POLL_MS = 10_000

export interface Live {
  state?: State
  failure?: Error
  refresh(): Promise<void>
}

export function useLive(): Live {
  const [seen, setSeen] = useState<Omit<Live, "refresh">>({})
  const etag = useRef("")

  const refresh = useCallback(async () => {
    try {
      const fresh = await snapshot(etag.current)
      if (fresh) etag.current = fresh.etag
      setSeen((last) => (fresh || last.failure ? { state: fresh?.state ?? last.state } : last))
    } catch (error) {
      setSeen(({ state }) => ({ state, failure: error as Error }))
    }
  }, [])

  useEffect(() => {
    let timer: number | undefined
    const look = async (): Promise<void> => {
      await refresh()
      clearTimeout(timer)
      timer = window.setTimeout(look, document.hidden ? HIDDEN_POLL_MS : POLL_MS)
    }
    look()
    document.addEventListener("visibilitychange", look)
    return () => {
      clearTimeout(timer)
      document.removeEventListener("visibilitychange", look)
    }
  }, [refresh])

  return { ...seen, refresh }
}
