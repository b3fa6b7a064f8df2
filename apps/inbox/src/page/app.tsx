import { CloudOff, KeyRound, LoaderCircle, PowerOff, X } from "lucide-preact"
import { useEffect, useState } from "preact/hooks"
import { Cut, call, type State } from "./api.ts"
import { type Desk, DeskContext } from "./desk.ts"
import { useLive } from "./live.ts"
import { Mail } from "./mail.tsx"
import { Command, Empty } from "./parts.tsx"
import { People } from "./people.tsx"
import { Sidebar } from "./sidebar.tsx"
import type { View } from "./threads.ts"

const TOAST_MS = 5000

export function App() {
  const { state, failure, refresh } = useLive()
  const [view, setView] = useState<View>("inbox")
  const [busy, setBusy] = useState(false)
  const [toast, setToast] = useState<{ text: string; failed?: boolean }>()

  // A failure stays until it is dismissed.
  useEffect(() => {
    if (!toast || toast.failed) return
    const timer = setTimeout(() => setToast(undefined), TOAST_MS)
    return () => clearTimeout(timer)
  }, [toast])

  if (!state || (failure instanceof Cut && failure.why === "locked")) return <Splash failure={failure} />

  const act: Desk["act"] = async (name, params) => {
    setBusy(true)
    try {
      const done = await call(name, params)
      await refresh()
      setToast(done?.notice ? { text: done.notice } : undefined)
      return true
    } catch (error) {
      setToast({ text: (error as Error).message, failed: true })
      return false
    } finally {
      setBusy(false)
    }
  }

  return (
    <DeskContext.Provider value={{ state, act, frozen: busy || !!failure || !!state.away }}>
      <div class="app">
        <Banner state={state} failure={failure} />
        <Sidebar view={view} show={setView} />
        {view === "people" ? <People /> : <Mail key={view} view={view} />}
      </div>
      <div role="status">
        {toast && (
          <div class={toast.failed ? "toast failed" : "toast"}>
            {toast.text}
            <button type="button" class="quiet" aria-label="Dismiss" onClick={() => setToast(undefined)}>
              <X size={14} />
            </button>
          </div>
        )}
      </div>
    </DeskContext.Provider>
  )
}

function Banner({ state: { away, loaded }, failure }: { state: State; failure?: Error }) {
  if (!failure && !away) return null
  return (
    <p class="banner" role="alert">
      {failure ? <PowerOff size={16} /> : <CloudOff size={16} />}
      <span>
        <b>{failure ? "Not updating." : "Offline."}</b> {failure?.message ?? away}
        {loaded && " This is your mail as it was last seen."}
      </span>
    </p>
  )
}

/** The whole page, until there is something to show. */
function Splash({ failure }: { failure?: Error }) {
  if (!failure) return <Empty icon={LoaderCircle} title="Opening your inbox…" />
  const locked = failure instanceof Cut && failure.why === "locked"
  return (
    <Empty icon={locked ? KeyRound : PowerOff} title={locked ? "This inbox is locked" : "The inbox cannot open"}>
      <p>{locked ? "Open the whole address that this command printed. It changes at each start." : failure.message}</p>
      <Command>crosstalk inbox</Command>
    </Empty>
  )
}
