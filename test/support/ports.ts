import { once } from "node:events"
import { type AddressInfo, createServer, type Server } from "node:net"

export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, "127.0.0.1"), "listening")
  return (server.address() as AddressInfo).port
}

/** Below the range from which the system hands out ports, so that nothing takes it while a server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer()
    const port = await listenOnLoopback(server, 10_000 + Math.floor(Math.random() * 20_000)).catch(() => undefined)
    await new Promise((resolve) => server.close(resolve))
    if (port) return port
  }
}
