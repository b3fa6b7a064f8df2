import { CloudOff, Info, KeyRound, LoaderCircle, type LucideIcon, PowerOff, X } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useEffect, useLayoutEffect, useState } from "preact/hooks"
import type { Done } from "../view.ts"
import { call, type State, useLive } from "./api.ts"
import { type Desk, DeskContext } from "./desk.ts"
import { link, type Status } from "./link.ts"
import { Mail } from "./mail.tsx"
import { Command, Empty } from "./parts.tsx"
import { People } from "./people.tsx"
import { useRoute } from "./route.ts"
import { Sidebar } from "./sidebar.tsx"
import { count } from "./words.ts"

const TOAST_MS = 5000
const MINUTE_MS = 60_000

const TROUBLES: Partial<Record<Status, string>> = {
  locked: "Open the whole address that `crosstalk inbox` printed.",
  stopped: "The inbox is not running. Start it with `crosstalk inbox`, and this page carries on.",
  silent: "The inbox does not answer. It may be suspended in its terminal.",
}

export function App() {
  const status = useStatus()
  const route = useRoute()
  const now = useNow()
  const { data: state, failure } = useLive("summary", {})
  const [busy, setBusy] = useState(false)
  const [toast, setToast] = useState<{ text: string; failed?: boolean }>()

  // A failure stays until it is dismissed.
  useEffect(() => {
    if (!toast || toast.failed) return
    const timer = setTimeout(() => setToast(undefined), TOAST_MS)
    return () => clearTimeout(timer)
  }, [toast])

  const trouble = TROUBLES[status] ?? failure
  if (!state) return <Splash status={status} trouble={trouble} />

  const act: Desk["act"] = async (name, params) => {
    setBusy(true)
    try {
      const done = (await call(name, params)) as Done
      setToast({ text: done.notice })
      return done
    } catch (error) {
      setToast({ text: (error as Error).message, failed: true })
    } finally {
      setBusy(false)
    }
  }
  const frozen = busy || status !== "live"

  return (
    <DeskContext.Provider value={{ state, route, now, act, frozen, offline: frozen || !!state.away }}>
      <div class="app">
        <Banners state={state} trouble={trouble} />
        <Sidebar />
        {route.view === "people" ? <People /> : <Mail />}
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

function useStatus(): Status {
  const [status, setStatus] = useState(link.status)
  useLayoutEffect(() => link.on("status", () => setStatus(link.status)), [])
  return status
}

function useNow(): Date {
  const [now, setNow] = useState(new Date())
  useEffect(() => {
    const timer = setTimeout(() => setNow(new Date()), MINUTE_MS - (now.getTime() % MINUTE_MS))
    return () => clearTimeout(timer)
  }, [now])
  return now
}

function Banners({ state: { away, copied, leftUnread }, trouble }: { state: State; trouble?: string }) {
  return (
    <div class="banners">
      <div role="alert">
        {trouble ? (
          <Banner icon={PowerOff}>
            <b>Not updating.</b> {trouble}
          </Banner>
        ) : (
          away && (
            <Banner icon={CloudOff}>
              <b>Offline.</b> {away} This is your mail as it was last seen, and what you send is queued.
            </Banner>
          )
        )}
        {leftUnread && <Banner icon={Info}>{leftUnread}</Banner>}
      </div>
      {copied !== undefined && (
        <section aria-label="Progress">
          <Banner icon={LoaderCircle}>
            Copying older mail to this machine: {count(copied, "message")} so far. Lists and counts are not whole yet.
          </Banner>
        </section>
      )}
    </div>
  )
}

function Banner(props: { icon: LucideIcon; children: ComponentChildren }) {
  return (
    <p class="banner">
      <props.icon size={16} />
      <span>{props.children}</span>
    </p>
  )
}

/** The whole page, until there is something to show. */
function Splash({ status, trouble }: { status: Status; trouble?: string }) {
  const locked = status === "locked"
  return (
    <main class="splash">
      <h1 class="unseen">crosstalk</h1>
      {trouble ? (
        <Empty icon={locked ? KeyRound : PowerOff} title={locked ? "This inbox is locked" : "The inbox cannot open"}>
          <p>{locked ? "Open the whole address that this command printed. It changes at each start." : trouble}</p>
          <Command>crosstalk inbox</Command>
        </Empty>
      ) : (
        <Empty icon={LoaderCircle} title="Opening your inbox…" />
      )}
    </main>
  )
}
