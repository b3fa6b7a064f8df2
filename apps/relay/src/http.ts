import { createHash, timingSafeEqual } from "node:crypto"
import type { AddressInfo } from "node:net"
import type { Duplex } from "node:stream"
import { failure, MAX_FRAME_BYTES, SECOND_MS, SOCKET_PATH } from "@crosstalk/protocol"
import websocket, { type WebSocket } from "@fastify/websocket"
import Fastify, { type FastifyInstance, LogController } from "fastify"
import type { Registry } from "prom-client"
import { describeFailure } from "./failure.ts"
import { joinPage } from "./join-page.ts"
import type { RelaySettings } from "./settings.ts"

/** Of one frame. Each takes memory, however small it is. */
const MAX_FRAGMENTS = 1024

export interface LogSink {
  write(line: string): void
}

interface Routes {
  accept(socket: WebSocket, transport: Duplex, address: string): void
  /** Returns the reason if the relay should get no new connections. */
  unready(): Promise<string | undefined>
  metrics: Registry
  metricsToken: string | undefined
}

/** Requests are not logged: their addresses and paths are private to the users. */
export function createServer(
  log: LogSink,
  { trustedProxies, publicUrls }: Pick<RelaySettings, "trustedProxies" | "publicUrls">,
): FastifyInstance {
  const paths = publicUrls.map((url) => url.slice(new URL(url).origin.length)).sort((a, b) => b.length - a.length)
  const server = Fastify({
    // A proxy may or may not strip a public URL's path, so every route answers with it and without.
    rewriteUrl: ({ url = "/" }) =>
      url.slice(paths.find((path) => url.toLowerCase().startsWith(`${path.toLowerCase()}/`))?.length),
    // Some chat tools change the case of a whole link.
    routerOptions: { caseSensitive: false },
    logger: { level: "warn", stream: log },
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    forceCloseConnections: true,
    requestTimeout: 10 * SECOND_MS,
    bodyLimit: 1,
  })
  server.server.headersTimeout = 10 * SECOND_MS
  return server
}

export async function addRoutes(
  server: FastifyInstance,
  { accept, unready, metrics, metricsToken }: Routes,
): Promise<void> {
  await server.register(websocket, {
    options: { maxPayload: MAX_FRAME_BYTES, maxFragments: MAX_FRAGMENTS },
    // ws has already sent the close code that names the cause, such as 1009 for an oversized frame.
    errorHandler: (_error, socket) => socket.close(),
  })
  server.route({
    method: "GET",
    url: SOCKET_PATH,
    wsHandler: (socket, request) => accept(socket, request.socket, request.ip),
    // By this status a client knows that a proxy dropped its upgrade.
    handler: (_request, reply) =>
      reply.code(426).send("This is a crosstalk relay. Its proxy must pass WebSocket upgrades.\n"),
  })
  await server.register(joinPage)
  server.get("/healthz", async () => "ok\n")
  server.get("/readyz", async (_request, reply) => {
    const reason = await unready()
    return reply.code(reason ? 503 : 200).send(`${reason ?? "ok"}\n`)
  })
  server.get("/metrics", async (request, reply) => {
    const digest = (text = ""): Buffer => createHash("sha256").update(text).digest()
    if (!metricsToken || !timingSafeEqual(digest(request.headers.authorization), digest(`Bearer ${metricsToken}`))) {
      return reply.code(401).send("Send the relay's CROSSTALK_METRICS_TOKEN as a bearer token.\n")
    }
    return reply.type(metrics.contentType).send(await metrics.metrics())
  })
}

/** Returns the port, which the system chooses when asked for 0. */
export async function listen(server: FastifyInstance, host: string, port: number): Promise<number> {
  try {
    await server.listen({ host, port })
  } catch (error) {
    throw failure(
      "network_failed",
      `Cannot listen on ${host}:${port} (${describeFailure(error)}). Choose another with --host and --port.`,
    )
  }
  return (server.server.address() as AddressInfo).port
}
