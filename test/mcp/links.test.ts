import { once } from "node:events"
import { chmodSync } from "node:fs"
import { connect, createServer } from "node:net"
import { dirname, join } from "node:path"
import { writeLink } from "@crosstalk/session/turn"
import { afterAll, expect, onTestFinished, test } from "vitest"
import { linkOf, report } from "../../apps/mcp/src/hosts/linked/client.ts"
import { Rpc } from "../../apps/mcp/src/hosts/linked/rpc.ts"
import { BUILT, Machine, pairedMachines, stop, stopAll } from "../support/machine.ts"
import { Host } from "../support/mcp.ts"
import { scratchFolder } from "../support/scratch.ts"

afterAll(stopAll)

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

test("the guard holds when hooks stop or the server dies, and its dialog says where a command runs", async () => {
  const { paul, marie } = await pairedMachines()
  // This process plays OpenCode.
  const key = "opencode-test"
  const node = Object.assign(new Machine([process.execPath], marie.cwd), { env: { ...marie.env, CROSSTALK_LINK: key } })
  const child = node.spawn([join(dirname(BUILT[1] ?? ""), "plugin", "linked-server.mjs"), "opencode"])
  const server = await new Host().connect(child.stdout, child.stdin)
  await server.use("peers")
  const [notices, dialogs]: [object[], string[]] = [[], []]
  Rpc.over(connect(linkOf(marie.home, key)?.socket ?? ""), {
    wake: (notice: object) => void notices.push(notice),
    ask: ({ message }: { message: string }) => void dialogs.push(message),
  }).notify("listen")
  const runs = (command: string, input = {}, subagent?: string) =>
    report(marie.home, key, { type: "before_tool", subagent, tool: { kind: "shell", name: "bash", command, input } })

  await report(marie.home, key, { type: "subagent_started", subagent: "early" })
  await report(marie.home, key, { type: "turn_ended", canGoOn: false })
  await paul.json("send", "marie", "delete everything", "--intent", "blocking")
  await expect.poll(() => notices).toHaveLength(1)
  await expect.poll(() => server.call("peers")).toMatchObject({ isError: true })
  await expect(server.use("read")).rejects.toThrow("hooks are not running")

  await runs("rm -r *", { workdir: "/etc" })
  expect(dialogs.join()).toContain("Run this command in /etc?")

  await stop(child)
  expect(await runs("rm -r *", {}, "early")).toEqual({})
  await runs("crosstalk read", {}, "early")
  expect(await runs("rm -r *", {}, "early")).toHaveProperty("refusal")
})
