import assert from "node:assert/strict"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Machine, stop } from "@crosstalk/test/machine"
import { freePort } from "@crosstalk/test/ports"
import { until } from "@crosstalk/test/until"
import { AckPolicy, jetstream, jetstreamManager, StorageType } from "@nats-io/jetstream"
import { type NatsConnection, type WsConnectionOptions, wsconnect } from "@nats-io/nats-core"
import WebSocket from "ws"
import type { PeerProgram } from "./peer-programs.ts"
import { partnerOf, type Server } from "./server.ts"

const STREAM = "mail"

/** One file-backed stream, and for each connection a durable push consumer with explicit acknowledgements. */
export async function startNats(program: PeerProgram, name: string, fsync: boolean, size: number): Promise<Server> {
  const machine = new Machine([program.path])
  const port = await freePort()
  writeFileSync(
    join(machine.cwd, "nats.conf"),
    `listen: "127.0.0.1:-1"
    jetstream { store_dir: "."${fsync ? ", sync_interval: always" : ""} }
    websocket { listen: "127.0.0.1:${port}", no_tls: true }`,
  )
  const child = machine.spawn(["--config", "nats.conf"])
  let log = ""
  child.stderr.on("data", (chunk) => {
    log += chunk
  })
  assert(await until(() => log.includes("Server is ready")), `NATS did not start: ${log}`)

  const connections = await Promise.all(Array.from({ length: size }, () => connect(port)))
  const streams = connections.map((connection) => jetstream(connection))
  const manager = await jetstreamManager(connections[0] as NatsConnection)
  await manager.streams.add({ name: STREAM, subjects: ["mail.*"], storage: StorageType.File })
  const server: Server = {
    name,
    pids: [child.pid as number],
    send: async (from, id, body) => streams[from]?.publish(`mail.${partnerOf(from)}`, body, { msgID: id }),
    onArrival() {},
    settled: () => Promise.all(connections.map((connection) => connection.flush())),
    async close() {
      await Promise.all(connections.map((connection) => connection.close()))
      await stop(child)
    },
  }
  for (const [index, stream] of streams.entries()) {
    await manager.consumers.add(STREAM, {
      durable_name: `person${index}`,
      filter_subject: `mail.${index}`,
      deliver_subject: `push.${index}`,
      ack_policy: AckPolicy.Explicit,
    })
    const consumer = await stream.consumers.getPushConsumer(STREAM, `person${index}`)
    await consumer.consume({
      callback(message) {
        message.ack()
        server.onArrival(index, message.headers?.get("Nats-Msg-Id") ?? "", message.string())
      },
    })
  }
  await server.settled()
  return server
}

function connect(port: number): Promise<NatsConnection> {
  const options: WsConnectionOptions = {
    servers: `ws://127.0.0.1:${port}`,
    wsFactory: async (url) => ({ socket: new WebSocket(url, { perMessageDeflate: false }) as never, encrypted: false }),
  }
  return wsconnect(options)
}
