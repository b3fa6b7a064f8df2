import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Account, harmless } from "@crosstalk/client"
import { hashOf, Refused } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"
import Fastify, { type FastifyInstance, type FastifyRequest } from "fastify"
import type { AccountPage } from "../account-page.ts"
import { Access } from "./access.ts"
import { callsOn } from "./calls.ts"
import { SnapshotLoader } from "./snapshot-loader.ts"

export interface InboxServer {
  /** Holds the token: for the person's eyes, never for a command line. */
  url: string
  /** Opens the page once. */
  oneTimeUrl: string
  /** Ends `oneTimeUrl`, and shuts out whoever has used it. */
  voidTicket(): void
  close(): Promise<void>
}

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    ...["script-src", "style-src", "img-src", "connect-src"].map((directive) => `${directive} 'self'`),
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

const FILES = {
  "/": ["index.html", "text/html"],
  "/main.js": ["main.js", "text/javascript"],
  "/style.css": ["style.css", "text/css"],
  "/icon.svg": ["icon.svg", "image/svg+xml"],
} as const

const LOCKED = { message: "This needs the address that `crosstalk inbox` printed." }

/** Serves the page in `pageFolder` on loopback. Each account has a port of its own, and the first one's is opened. */
export async function serveInbox(accounts: Map<string, Account>, pageFolder: string): Promise<InboxServer> {
  const access = new Access()
  const servers: FastifyInstance[] = []
  const pages: AccountPage[] = []
  for (const [name, account] of accounts) {
    const server = await serverFor(account, pageFolder, access, pages)
    servers.push(server)
    pages.push({ name, origin: await server.listen({ host: "127.0.0.1", port: 0 }) })
    account.stayConnected()
  }
  const origin = pages[0]?.origin
  return {
    url: `${origin}/#${access.token}`,
    oneTimeUrl: `${origin}/#${access.ticket}`,
    voidTicket: () => access.voidTicket(),
    close: async () => void (await Promise.all(servers.map((server) => server.close()))),
  }
}

async function serverFor(
  account: Account,
  pageFolder: string,
  access: Access,
  pages: AccountPage[],
): Promise<FastifyInstance> {
  const server = Fastify({ forceCloseConnections: true })

  // Host stops DNS rebinding, and Origin stops other sites, including those on another port of this machine.
  server.addHook("onRequest", async ({ method, headers }, reply) => {
    const own = server.listeningOrigin
    const origin = headers.origin ?? (method === "GET" ? own : undefined)
    reply.headers(HEADERS)
    if (`http://${headers.host}` !== own || origin !== own) return reply.code(403).send(LOCKED)
  })
  server.setErrorHandler((error: Error & { statusCode?: number }, _request, reply) =>
    reply.code(error instanceof Refused ? 422 : (error.statusCode ?? 500)).send({ message: harmless(explain(error)) }),
  )
  for (const [path, [file, type]] of Object.entries(FILES)) {
    const content = readFileSync(join(pageFolder, file))
    server.get(path, (_request, reply) => reply.type(`${type}; charset=utf-8`).send(content))
  }
  server.post("/enter", (request, reply) => {
    const token = access.enter(bearerOf(request))
    return token ? reply.send({ token }) : reply.code(401).send(LOCKED)
  })
  await server.register(async (api) => addApi(api, account, access, pages), { prefix: "/api" })
  return server
}

function addApi(api: FastifyInstance, account: Account, access: Access, pages: AccountPage[]): void {
  const snapshots = new SnapshotLoader(account)
  api.addHook("onRequest", async (request, reply) => {
    if (!access.allows(bearerOf(request))) return reply.code(401).send(LOCKED)
    reply.type("application/json")
  })
  api.get("/accounts", async () => visibleJson(pages))
  api.get("/snapshot", async ({ headers }, reply) => {
    const body = visibleJson(await snapshots.look())
    const etag = `"${hashOf(body)}"`
    return headers["if-none-match"] === etag ? reply.code(304).send() : reply.header("etag", etag).send(body)
  })
  for (const [name, run] of Object.entries(callsOn(account, snapshots)))
    api.post(`/${name}`, async ({ body }) => visibleJson((await run(body as never)) ?? {}))
}

function bearerOf({ headers }: FastifyRequest): string {
  return headers.authorization?.replace(/^Bearer /, "") ?? ""
}

/** No string reaches the page with a character that hides or reorders text. */
function visibleJson(value: unknown): string {
  return JSON.stringify(value, (_key, each: unknown) => (typeof each === "string" ? harmless(each) : each))
}
