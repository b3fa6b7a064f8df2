import type { AddressInfo } from "node:net"
import { badInput, MAX_FRAME_BYTES, SOCKET_PATH } from "@crosstalk/protocol"
import websocket, { type WebSocket } from "@fastify/websocket"
import { sql } from "drizzle-orm"
import Fastify, { type FastifyInstance, LogController } from "fastify"
import type { Orm } from "./database/database.ts"
import { describeFailure } from "./failure.ts"

const JOIN_PAGE = `This is an invitation to crosstalk. It is used in a terminal, not in a browser.

Install the package that your colleague sent you, then run:

  crosstalk join "THE WHOLE LINK"
`

export interface LogSink {
  write(line: string): void
}

export function createServer(log: LogSink): FastifyInstance {
  const logController = new LogController({ disableRequestLogging: true })
  return Fastify({ logger: { level: "warn", stream: log }, logController, forceCloseConnections: true })
}

export async function addRoutes(server: FastifyInstance, orm: Orm, accept: (socket: WebSocket) => void): Promise<void> {
  await server.register(websocket, {
    options: { maxPayload: MAX_FRAME_BYTES },
    // ws has already sent the close code that names the cause, such as 1009 for an oversized frame.
    errorHandler: (_error, socket) => socket.close(),
  })
  server.get(SOCKET_PATH, { websocket: true }, accept)
  server.get("/join", async () => JOIN_PAGE)
  server.get("/healthz", async () => "ok\n")
  server.get("/readyz", (_request, reply) =>
    orm.execute(sql`select 1`).then(
      () => "ok\n",
      () => reply.code(503).send("the database is unreachable\n"),
    ),
  )
}

/** Gives the port, which the system chooses when asked for 0. */
export async function listen(server: FastifyInstance, host: string, port: number): Promise<number> {
  try {
    await server.listen({ host, port })
  } catch (error) {
    throw badInput(
      `Cannot listen on ${host}:${port} (${describeFailure(error)}). Choose another with --host and --port.`,
    )
  }
  return (server.server.address() as AddressInfo).port
}
