/** The built package on Windows: `scenario DIST`. vitest needs native modules for Linux, so this uses Node's own runner. */
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { closeSync, copyFileSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { text } from "node:stream/consumers"
import { after, test } from "node:test"
import { Machine, type RelayProcess, stop, stopAll } from "../support/machine.ts"
import { scratchFolder } from "../support/scratch.ts"
import { until } from "../support/until.ts"

const dist = process.argv[2]

class Laptop extends Machine {
  constructor() {
    super([process.execPath, join(dist, "crosstalk.js")], scratchFolder("my project"))
    const { HOME, TMPDIR, CROSSTALK_DATA_DIR } = this.env
    const { SystemRoot, ComSpec } = process.env
    const PATH = join(SystemRoot, "system32")
    this.env = { SystemRoot, ComSpec, PATH, USERPROFILE: HOME, APPDATA: HOME, TEMP: TMPDIR, CROSSTALK_DATA_DIR }
  }

  /** The default one. */
  override get home(): string {
    return join(this.env.APPDATA, "crosstalk", "Config")
  }
}

const [paul, marie] = [new Laptop(), new Laptop()]
let relay: RelayProcess

after(stopAll)

test("a relay starts on the embedded database, and two people join it", async () => {
  assert.equal(process.platform, "win32")
  relay = await paul.relay()
  await paul.join(relay.link, "Paul")
  await marie.join(await paul.invite(), "Marie")
})

test("a message outlives a killed relay, and is read and found", async () => {
  assert.equal((await paul.json("send", "marie", "the café migration landed")).status, "stored")
  await stop(relay.process)
  relay = await paul.relay({ CROSSTALK_PORT: new URL(relay.url).port })
  assert.deepEqual(await marie.readTexts(), ["the café migration landed"])

  const found = await marie.json<{ from: string }[]>("read", "--search", "migration")
  assert.deepEqual(
    found.map(({ from }) => from),
    ["paul"],
  )
  assert.equal(readdirSync(join(marie.home, "history")).length, 1, "SQLite made the local history")
})

test("the MCP server wakes an idle session through the waiter hook", async () => {
  const session = await marie.session()
  await session.use("peers")
  await session.hook("Stop")
  const waiter = spawn(process.execPath, [join(dist, "plugin", "hook.mjs"), "wait", "Stop", marie.home], {
    env: marie.env,
  })
  const woken = Promise.all([once(waiter, "exit"), text(waiter.stderr)])
  await paul.json("send", "marie", "wake up")

  const [[status], notice] = await woken
  assert.equal(status, 2)
  assert.match(notice, /paul/)
  assert.match(await session.use("read"), /wake up/)
  await stop(session.process)
})

test("git, and the Node of an npm shim, are taken from the PATH and never from the project", async () => {
  const [installed, log] = [scratchFolder("Program Files"), join(scratchFolder("log"), "started")]
  // Each of these programs is a copy of Node, which notes where it was started from.
  for (const folder of [installed, paul.cwd])
    for (const name of ["git.exe", "node.exe"]) copyFileSync(process.execPath, join(folder, name))
  // git is started only in a repository.
  mkdirSync(join(paul.cwd, ".git"))
  writeFileSync(join(paul.cwd, ".git", "HEAD"), "ref: refs/heads/main\n")
  const preload = join(installed, "preload.cjs")
  writeFileSync(
    preload,
    `if (process.execPath !== ${JSON.stringify(process.execPath)}) {
      require("fs").appendFileSync(${JSON.stringify(log)}, process.execPath + "\\n")
      process.exit(1)
    }`,
  )
  writeFileSync(join(installed, "claude.cmd"), "@node cli.js %*\r\n")

  const env = {
    PATH: [".", installed, paul.env.PATH].join(delimiter),
    NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
  }
  await paul.run(["send", "marie", "hello"], { env })
  await paul.run(["install", "claude"], { env })
  const started = new Set(readFileSync(log, "utf8").trim().split("\n"))
  assert.deepEqual(started, new Set([join(installed, "git.exe"), join(installed, "node.exe")]))
})

test("a file that another process holds open is replaced once it is closed, or named, and no draft is left", async () => {
  const identity = join(marie.home, "identity.json")
  const drafts = (): string[] => readdirSync(marie.home).filter((name) => name.endsWith(".tmp"))
  const held = openSync(identity, "r")
  await assert.rejects(marie.json("reconnect", relay.url), /identity\.json: another program has it open/)
  assert.deepEqual(drafts(), [])

  const address = relay.url.replace("127.0.0.1", "localhost")
  const reconnecting = marie.json("reconnect", address)
  assert.ok(await until(() => drafts().length > 0))
  closeSync(held)
  await reconnecting
  assert.equal(JSON.parse(readFileSync(identity, "utf8")).relay, address)
})
