/** Runs inside OpenCode's terminal UI, which alone knows the conversation on the screen and can open a dialog. */

import { keepListening } from "../bridged/client.ts"
import type { Remark } from "../common/turns.ts"
import { opencodeKey } from "./key.ts"
import type { PluginOptions } from "./server-plugin.ts"

interface Model {
  providerID: string
  modelID: string
  variant?: string
}
interface Message {
  info: { role: "user"; id: string; agent: string; model: Model } | { role: "assistant"; id: string; summary?: boolean }
  parts: { type: string; text?: string; synthetic?: boolean }[]
}
interface Choice {
  title: string
  value: boolean
}
interface Session {
  id: string
  parentID?: string
  /** The first message that was undone. */
  revert?: { messageID: string }
}

/** The parts of OpenCode's interface for terminal plugins that we use. */
export interface TerminalApi {
  route: { current: { params?: { sessionID?: string } }; navigate(name: "session", params: object): void }
  state: {
    path: { directory: string }
    session: { get(id: string): Session | undefined; messages(id: string): Message["info"][] }
  }
  ui: {
    DialogSelect(props: { title: string; options: Choice[]; skipFilter: true; onSelect(choice: Choice): void }): unknown
    dialog: { replace(render: () => unknown, onClose: () => void): void; clear(): void; setSize(size: "large"): void }
    toast(toast: { message: string; duration: number }): void
  }
  client: {
    session: {
      create(session: object, options: object): Promise<{ data: Session }>
      messages(request: { sessionID: string }, options: object): Promise<{ data: Message[] }>
      promptAsync(prompt: object, options: object): Promise<unknown>
    }
  }
}

/** No comes first, so that an Enter meant for a draft agrees to nothing. */
const CHOICES: Choice[] = [
  { title: "No", value: false },
  { title: "Yes, go ahead", value: true },
]
const THROWING = { throwOnError: true }
const TOAST_MS = 15_000

export function terminalPlugin({ route, state, ui, client }: TerminalApi, { home }: PluginOptions): void {
  let isAsking = false

  function onScreen(id = route.current.params?.sessionID): Session | undefined {
    const session = id === undefined ? undefined : state.session.get(id)
    return session?.parentID ? onScreen(session.parentID) : session
  }

  async function messagesOf(sessionID: string): Promise<Message[]> {
    return (await client.session.messages({ sessionID }, THROWING)).data
  }

  /** A prompt that names no agent runs as Build, also in a conversation that is in Plan. */
  async function modeOf(id: string): Promise<object> {
    const isPrompt = (info: Message["info"]) => info.role === "user"
    // The terminal keeps only the latest messages.
    const last =
      state.session.messages(id).findLast(isPrompt) ?? (await messagesOf(id)).map(({ info }) => info).findLast(isPrompt)
    if (!last) return {}
    const { variant, providerID, modelID } = last.model
    return { agent: last.agent, model: { providerID, modelID }, variant }
  }

  keepListening(home, () => opencodeKey(process.pid, state.path.directory), {
    async wake({ notice }) {
      const shown = onScreen()
      if (shown?.revert) throw new Error("a prompt would discard the messages that you have undone")
      const sessionID = (shown ?? (await client.session.create({}, THROWING)).data).id
      if (!shown) route.navigate("session", { sessionID })
      const parts = [{ type: "text", text: notice, synthetic: true }]
      await client.session.promptAsync({ sessionID, parts, ...(shown && (await modeOf(sessionID))) }, THROWING)
    },

    say: ({ news }) => ui.toast({ message: news, duration: TOAST_MS }),

    ask: ({ message }) =>
      new Promise((resolve) => {
        const onSelect = ({ value }: Choice): void => resolve(value)
        const onClose = (): void => {
          isAsking = false
          resolve(undefined)
        }
        ui.dialog.replace(
          () => ui.DialogSelect({ title: message, options: CHOICES, skipFilter: true, onSelect }),
          onClose,
        )
        ui.dialog.setSize("large")
        isAsking = true
      }),

    dismiss: () => isAsking && ui.dialog.clear(),

    async remarks() {
      const session = onScreen()
      const all = session ? await messagesOf(session.id) : []
      const undone = all.findIndex(({ info }) => info.id === session?.revert?.messageID)
      return all.slice(0, undone < 0 ? undefined : undone).map(({ info, parts }): Remark => {
        const text = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\n")
        if (info.role === "user") return { speaker: text ? "Human" : "Other", text }
        return { speaker: info.summary ? "Other" : "Assistant", text }
      })
    },
  })
}
