import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import type { Account } from "@crosstalk/client"
import { hashOf, MIB } from "@crosstalk/protocol"
import { WebSocketServer } from "ws"
import { Access } from "./access.ts"
import { LastRun } from "./last-run.ts"
import { Tabs } from "./tabs.ts"

export interface InboxServer {
  /** Holds the token: for the person's eyes, never for a command line. */
  url: string
  /** Opens the page once. */
  oneTimeUrl: string
  /** Ends `oneTimeUrl`, and shuts out whoever has used it. */
  voidTicket(): void
  close(): Promise<void>
}

const HOST = "127.0.0.1"

const FILES = {
  "/": ["index.html", "text/html"],
  "/main.js": ["main.js", "text/javascript"],
  "/style.css": ["style.css", "text/css"],
  "/icon.svg": ["icon.svg", "image/svg+xml"],
} as const

/** Serves the page in `pageFolder` on loopback, on the port of the last run in `home` if that is free. */
export async function serveInbox(
  home: string,
  accounts: Map<string, Account>,
  pageFolder: string,
): Promise<InboxServer> {
  const files = new Map(
    Object.entries(FILES).map(([path, [file, type]]) => [
      path,
      { type, content: readFileSync(join(pageFolder, file)) },
    ]),
  )
  const lastRun = new LastRun(home)
  const server = createServer()
  const port = await listen(server, lastRun.port).catch(() => listen(server, 0))
  lastRun.keepPort(port)
  const host = `${HOST}:${port}`
  const origin = `http://${host}`
  const access = new Access(origin, lastRun.keys)
  const build = hashOf(Buffer.concat([...files.values()].map(({ content }) => content)))
  const tabs = new Tabs(accounts, access, lastRun, build)

  // Host stops DNS rebinding, and Origin stops other sites, including those on another port of this machine.
  server.on("request", ({ method, url = "", headers }: IncomingMessage, response: ServerResponse) => {
    const file = method === "GET" && files.get(url.replace(/\?.*/, ""))
    if (headers.host === `localhost:${port}`) response.writeHead(307, { location: origin }).end()
    else if (headers.host !== host || !file)
      response
        .writeHead(headers.host === host ? 404 : 403, headersFor(host, "text/plain"))
        .end("Open the address that `crosstalk inbox` printed.")
    else response.writeHead(200, headersFor(host, file.type)).end(file.content)
  })
  const sockets = new WebSocketServer({
    server,
    maxPayload: MIB,
    verifyClient: ({ req: { headers } }: { req: IncomingMessage }) =>
      headers.host === host && headers.origin === origin,
  })
  sockets.on("connection", (socket) => tabs.greet(socket))

  return {
    url: `${origin}/#${access.token}`,
    oneTimeUrl: `${origin}/#${access.ticket}`,
    voidTicket: () => access.voidTicket(),
    async close() {
      tabs.close()
      for (const socket of sockets.clients) socket.terminate()
      server.close().closeAllConnections()
      await once(server, "close")
    },
  }
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, HOST), "listening")
  return (server.address() as AddressInfo).port
}

function headersFor(host: string, type: string): Record<string, string> {
  return {
    "content-type": `${type}; charset=utf-8`,
    "content-security-policy": [
      "default-src 'none'",
      ...["script-src 'self'", "style-src 'self'", "img-src 'self' blob:", `connect-src ws://${host}`],
      ...["base-uri", "form-action", "frame-ancestors", "trusted-types"].map((directive) => `${directive} 'none'`),
      "require-trusted-types-for 'script'",
    ].join("; "),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
  }
}
