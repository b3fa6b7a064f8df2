/** Plain `codex` runs every thread in one daemon. Its interface is labelled experimental, so any call may fail. */
import { once } from "node:events"
import { realpathSync } from "node:fs"
import { connect } from "node:net"
import { join } from "node:path"
import { VERSION } from "@crosstalk/client/version"
import WebSocket from "ws"
import { Rpc } from "../bridged/rpc.ts"

const PATIENCE_MS = 20_000

export type Request = <Result>(method: string, params: object) => Promise<Result>

export interface Thread {
  id: string
  cwd: string
  ephemeral: boolean
  parentThreadId: string | null
  status: { type: string; activeFlags?: string[] }
}

/** A connection lasts for one piece of work: the daemon keeps a thread loaded while any client follows it. */
export async function withDaemon<Value>(codexHome: string, work: (request: Request) => Promise<Value>): Promise<Value> {
  // The symlink's own path can be too long for a socket's.
  const path = realpathSync(join(codexHome, "app-server-control", "app-server-control.sock"))
  const signal = AbortSignal.timeout(PATIENCE_MS)
  const socket = new WebSocket("ws://localhost", { createConnection: () => connect(path), perMessageDeflate: false })
  const rpc = new Rpc((text) => socket.send(text))
  // An error is followed by `close`.
  socket
    .on("message", (data) => rpc.receive(String(data)))
    .on("close", () => rpc.close())
    .on("error", () => {})
  try {
    await once(socket, "open", { signal })
    const client = { clientInfo: { name: "crosstalk", version: VERSION }, capabilities: { experimentalApi: true } }
    await rpc.request("initialize", client, signal)
    rpc.notify("initialized")
    return await work((method, params) => rpc.request(method, params, signal))
  } finally {
    socket.terminate()
  }
}

export async function readThread(request: Request, threadId: string): Promise<Thread> {
  return (await request<{ thread: Thread }>("thread/read", { threadId })).thread
}

/** Whether Codex will run all of our hooks in this folder. A human has to trust them first. */
export async function runsOurHooks(request: Request, cwd: string, pluginId: string): Promise<boolean> {
  type Hook = { pluginId: string | null; enabled: boolean; trustStatus: string }
  const { data } = await request<{ data: { hooks: Hook[] }[] }>("hooks/list", { cwds: [cwd] })
  const ours = data.flatMap(({ hooks }) => hooks).filter((hook) => hook.pluginId === pluginId)
  return ours.length > 0 && ours.every(({ enabled, trustStatus }) => enabled && trustStatus === "trusted")
}
