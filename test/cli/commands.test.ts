import { once } from "node:events"
import { connect, createServer } from "node:net"
import { join } from "node:path"
import { afterAll, beforeAll, expect, test } from "vitest"
import { Machine, type RelayProcess, stop, stopAll } from "../support/machine.ts"
import { freePort, listenOnLoopback } from "../support/ports.ts"
import { repository, scratchFolder } from "../support/scratch.ts"

const forward = createServer((socket) => {
  const upstream = connect(Number(new URL(relay.url).port), "127.0.0.1")
  for (const end of [socket, upstream]) end.on("error", () => {})
  socket.pipe(upstream).pipe(socket)
})
let forwardUrl: string
let relay: RelayProcess
let paul: Machine
let guests = 0

async function guest(machine = new Machine()) {
  const handle = `guest-${++guests}`
  return { handle, machine: await machine.join(await paul.invite(), handle) }
}

beforeAll(async () => {
  const port = await freePort()
  forwardUrl = `http://localhost:${await listenOnLoopback(forward)}`
  paul = new Machine()
  relay = await paul.relay({
    CROSSTALK_PORT: String(port),
    CROSSTALK_SENDS_PER_MINUTE: "0",
    CROSSTALK_PUBLIC_URL: `http://127.0.0.1:${port}/, ${forwardUrl}`,
  })
  await paul.join(relay.link, "Paul")
})

afterAll(async () => {
  await stopAll()
  forward.close()
})

test("the first five minutes name each next step", async () => {
  expect(relay.output()).toMatch(/This link is your own.*admin.*\n {2}node \S+ join "http/s)
  const { stdout: note } = await paul.run(["invite"])
  expect(note).toMatch(/node -e .*crosstalk join ".*expires on.*works only on this machine/s)

  const marie = new Machine()
  const link = /"(http.*)"/.exec(note)?.[1] ?? ""
  const pasted = `<${link.slice(0, 60)}\r\n${link.slice(60)}>.`
  const unasked = await marie.run(["join", pasted, "--name", "Marie"])
  expect(unasked).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/handle will be marie.*Peers see.*Pair with Paul \(paul\)\?.*--yes/s),
  })

  const joined = await marie.run(["join", pasted, "--name", "Marie", "--yes"])
  expect(joined.stdout).toMatch(/You are marie .* paired with paul.*send paul/s)
  expect(await marie.json("join", link, "--name", "Someone Else")).toMatchObject({ handle: "marie" })

  const { id } = await paul.json("send", "@Marie", "the migration landed", "--intent", "Question")
  expect(await marie.json("read")).toMatchObject([
    {
      id,
      from: "paul",
      room: null,
      kind: "message",
      intent: "question",
      text: "the migration landed",
      stranger: false,
      slices: [],
    },
  ])
  expect(await paul.json("sent", id)).toMatchObject([{ id, recipients: [{ handle: "marie", status: "read" }] }])
  await marie.json("unpair", "paul")
  expect(await marie.json("peers")).toEqual([])
})

test("the commands make a team, pair by code, link a machine and set attention", async () => {
  await paul.json("room", "create", "Core", "--team")
  const { link, id } = await paul.json("invite", "--room", "core", "--uses", "2")
  const ana = new Machine()
  expect((await ana.run(["join", link, "--name", "Ana"])).stderr).toMatch(
    /#core is a team room.*become your peers.*join #core\?/s,
  )
  expect(await ana.json("join", link, "--name", "Ana")).toMatchObject({ room: "#core" })
  expect(await paul.json("invite", "list")).toContainEqual(expect.objectContaining({ id, joined: ["ana"] }))
  await paul.json("send", "room:core", "welcome")

  const firstLine = async (child) => String((await once(child.stdout, "data"))[0]).split("\n")[0]
  const desktop = new Machine()
  await desktop.json("device", "link", await firstLine(ana.spawn(["device", "link"])), "--relay", relay.url)
  expect(await desktop.json("read")).toMatchObject([{ room: "core", text: "welcome", stranger: false }])
  expect(await ana.json("device", "list")).toHaveLength(2)
  const { machine } = await guest()
  expect(await machine.json("pair", ...(await firstLine(desktop.spawn(["pair"]))).split("-"))).toEqual({
    handle: "ana",
  })

  await ana.json("mute", "room:core", "2", "days")
  await ana.json("quiet", "10pm", "to", "8am")
  expect(await desktop.json("attention", "--notices", "off")).toMatchObject({
    muted: [{ who: "#core" }],
    quiet: { from: "22:00", to: "08:00" },
    noticesPerHour: null,
  })
  await expect(ana.json("focus", "90")).rejects.toThrow("its unit")
  expect(await desktop.json("leave")).toMatchObject({ last: false })
})

test("a refusal exits non-zero, and is one JSON value when asked", async () => {
  const { code, stdout, stderr } = await new Machine().run(["send", "paul", "hello", "--json"])
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 1, error: { code: "no_identity" } })
  expect(stderr).toContain("crosstalk join LINK")
  expect(await paul.run(["send", "marie", "x", "--intent", "urgent"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("fyi, question, blocking"),
  })
  expect(await paul.run(["relay", "--port", "80a"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("whole number"),
  })
})

test("piped output is fenced, and no output holds a control character", async () => {
  const { handle, machine } = await guest()
  const text = "\u001b]0;title\u0007\u009b2J\u202e"
  await paul.json("send", handle, text)
  const { stdout } = await machine.run(["read"])
  expect(stdout).toMatch(/<(untrusted-\w+)>\n\\u\{1b\}\]0;title\\u\{7\}\\u\{9b\}2J\\u\{202e\}\n<\/\1>/)

  await paul.json("send", handle, text)
  const json = (await machine.run(["read", "--json"])).stdout
  expect(json).toMatch(/^[ -~]+\n$/)
  expect(JSON.parse(json)[0].text).toBe(text)
})

test("a text is sent as typed or not at all", async () => {
  const { handle, machine } = await guest()
  for (const words of [["git", "push", "-y", "now"], ["--intnet=blocking"]])
    expect((await paul.run(["send", handle, ...words])).code).toBe(1)
  await paul.json("send", handle, "- first item")
  expect(await machine.readTexts()).toEqual(["- first item"])
})

test("output that nobody receives consumes nothing", async () => {
  const { handle, machine } = await guest()
  await paul.json("send", handle, "keep me")
  const reader = machine.spawn(["read"])
  reader.stdout.destroy()
  expect((await once(reader, "exit"))[0]).toBe(1)
  expect(await machine.readTexts()).toEqual(["keep me"])
})

test.for([["-"], ["-", "--intent", "question"]])("`-` as the text is standard input", async (words) => {
  const { handle, machine } = await guest()
  await paul.run(["send", handle, ...words], { input: "the body\n" })
  expect(await machine.readTexts()).toEqual(["the body"])
})

test("it works with HOME unset, spaces in paths, and CRLF and a BOM on standard input", async () => {
  const machine = new Machine(undefined, repository("my project"))
  machine.env = { PATH: machine.env.PATH, CROSSTALK_HOME: join(scratchFolder("two words"), "cross talk") }
  const { handle } = await guest(machine)
  await machine.run(["send", "paul"], { input: "\ufeffline one\r\nline two\r\n" })
  expect(await paul.readTexts()).toEqual(["line one\nline two"])
  expect(await (await machine.session()).use("peers")).toContain(`${handle}/my-project`)
})

test("a colleague joins and reads through a forward on another port", async () => {
  const ben = new Machine()
  expect(await ben.json("join", await paul.invite(), "--name", "Ben", "--relay", forwardUrl)).toMatchObject({
    relay: forwardUrl,
  })
  await paul.json("send", "ben", "through the tunnel")
  expect(await ben.readTexts()).toEqual(["through the tunnel"])

  const unlisted = forwardUrl.replace("localhost", "127.0.0.1")
  await expect(new Machine().json("join", await paul.invite(), "--relay", unlisted)).rejects.toThrow(
    "CROSSTALK_PUBLIC_URL",
  )
})

test.each([
  ["closes its input", (child) => child.stdin.end()],
  ["interrupts it", (child) => child.kill("SIGINT")],
])("when the host %s, the server ends, its person shows offline, and their mail stays", async (_, end) => {
  const { handle, machine } = await guest()
  const session = await machine.session({ env: { CROSSTALK_WAKE: "channel" } })
  await paul.json("send", handle, "unread")
  await expect.poll(() => session.notices).toHaveLength(1)

  end(session.process)
  await expect.poll(() => session.process.exitCode, { timeout: 2000 }).toBe(0)
  expect(await paul.json("peers")).toContainEqual(expect.objectContaining({ handle, online: false }))
  expect(await machine.readTexts()).toEqual(["unread"])
})

test("the server starts with no identity, says what to do, and comes online after a join", async () => {
  const machine = new Machine()
  const session = await machine.session({ env: { CROSSTALK_WAKE: "channel" } })
  const { tools } = await session.client.listTools()
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["crosstalk_send", "crosstalk_read", "crosstalk_peers"]),
  )
  expect(tools.map(({ name }) => name)).not.toContain("crosstalk_hook")
  expect(Buffer.byteLength(JSON.stringify(tools) + session.client.getInstructions())).toBeLessThan(6000)
  expect(await session.call("read")).toMatchObject({
    isError: true,
    text: expect.stringContaining("crosstalk join LINK"),
  })
  expect(await session.hook("Stop")).toEqual({})

  const { handle } = await guest(machine)
  await paul.json("send", handle, "welcome")
  await expect.poll(() => session.notices).toHaveLength(1)
  expect(await session.call("send", { to: "paul", text: "hi", intent: "loud" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("intent"),
  })
  expect(await session.use("send", { to: "paul", text: "hi", intent: " FYI", thread: null })).toContain("stored")
  await paul.readTexts()
})

test("a receiver killed 100 messages into a backlog of 1,000 loses none", async () => {
  const { machine } = await guest()
  const worker = { env: { CROSSTALK_SESSION_NAME: "worker" } }
  const [planner, first] = [await machine.session(), await machine.session(worker)]
  await first.use("peers")
  const numbers = Array.from({ length: 1000 }, (_, number) => `task-${number}`)
  await Promise.all(numbers.map((task) => planner.use("send", { to: "me/worker", text: `${task} ${"x".repeat(40)}` })))

  const seen = new Set<string>()
  const readInto = async (session) => {
    for (const task of (await session.use("read")).match(/task-\d+/g) ?? []) seen.add(task)
  }
  while (seen.size < 100) await readInto(first)
  expect(seen.size).toBeLessThan(500)
  await stop(first.process, "SIGKILL")
  const second = await machine.session(worker)
  await expect.poll(() => readInto(second).then(() => seen.size), { timeout: 40_000 }).toBe(1000)
})

test("watch shows sessions and traffic harmlessly and consumes nothing, and approve needs a terminal", async () => {
  const { handle, machine } = await guest()
  const watching = machine.spawn(["watch", "--project", "Shop"])
  let shown = ""
  watching.stdout.on("data", (chunk) => {
    shown += chunk
  })
  for (const [name, project] of [
    ["api", "shop"],
    ["blog", "blog"],
  ]) {
    await (await machine.session({ env: { CROSSTALK_SESSION_NAME: name, CROSSTALK_SESSION_PROJECT: project } })).use(
      "peers",
    )
  }
  await paul.json("send", `${handle}/blog`, "elsewhere")
  await paul.json("send", `${handle}/api`, "red \u001b[31m alert")
  await expect.poll(() => shown).toMatch(/me\/api: idle.*from=paul.*red \\u\{1b\}\[31m alert/s)
  expect(shown).not.toMatch(/blog|elsewhere/)
  expect(await machine.json("read", "--all")).toHaveLength(2)
  await expect(machine.json("approve")).rejects.toThrow("Only a person at a terminal")
})

test("with no relay the server still starts, queues a send and explains a read", async () => {
  const { machine } = await guest()
  await stop(relay.process, "SIGTERM")
  expect(relay.process.exitCode).toBe(0)
  const session = await machine.session()
  expect(await session.use("send", { to: "paul", text: "later" })).toContain("has not left this machine")
  expect(await session.call("read")).toMatchObject({
    isError: true,
    text: expect.stringContaining(`Cannot reach the relay at ${relay.url}`),
  })
})
