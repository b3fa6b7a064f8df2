import { once } from "node:events"
import { chmodSync } from "node:fs"
import { createServer } from "node:net"
import { join } from "node:path"
import { writeLink } from "@crosstalk/session/turn"
import { expect, onTestFinished, test } from "vitest"
import { report } from "../../apps/mcp/src/hosts/linked/client.ts"
import { Rpc } from "../../apps/mcp/src/hosts/linked/rpc.ts"
import { scratchFolder } from "../support/scratch.ts"

test("a hook tells nothing to a socket whose folder is not private, as one that another user has made", async () => {
  const [home, folder] = [scratchFolder("home"), scratchFolder("socket")]
  const socket = join(folder, "link")
  const handlers = { ping: () => true, event: () => ({ notice: "heard" }) }
  const server = createServer((connection) => Rpc.over(connection, handlers)).listen(socket)
  onTestFinished(() => void server.close())
  await once(server, "listening")
  writeLink(home, process.pid, "key", { socket, journal: join(home, "journal") })
  const prompt = () => report(home, "key", { type: "prompt", text: "private", by: "human" })

  chmodSync(folder, 0o700)
  expect(await prompt()).toEqual({ notice: "heard" })
  chmodSync(folder, 0o755)
  expect(await prompt()).toEqual({})
})
