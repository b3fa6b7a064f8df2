import { once } from "node:events"
import { readdirSync, readFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { build } from "esbuild"
import { afterAll, expect, inject, test } from "vitest"
import { Swap } from "../../scripts/swap.ts"
import { CHECKOUT, Machine, stop, stopAll } from "../support/machine.ts"
import { scratchFolder } from "../support/scratch.ts"

afterAll(stopAll)

/** As npm runs it, less the build: other tests are using dist/. */
function script(file: string): Machine {
  return new Machine([process.execPath, "--import", "tsx", file], CHECKOUT)
}

/** PostgreSQL may run as another user, who cannot enter a scratch folder. */
function benchEnv(runIn: string): Record<string, string> {
  return { INIT_CWD: runIn, TMPDIR: tmpdir(), PATH: process.env.PATH ?? "" }
}

function leftovers({ env }: Machine): string[] {
  return readdirSync(env.TMPDIR).filter((name) => name.startsWith("crosstalk-"))
}

test("the demo shows a notice, a fenced read, a reply and a receipt, and leaves nothing behind", async () => {
  const demo = script("test/demo.ts")
  const { code, stdout, stderr } = await demo.run([])

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" })
  const id = /stored id=(\w+) for marie/.exec(stdout)?.[1]
  expect(stdout).toContain("<crosstalk>1 message from paul")
  expect(stdout).toMatch(/The migration landed.*\s+<\/untrusted-/)
  expect(stdout).toMatch(new RegExp(`from=marie .* reply_to=${id}`))
  expect(stdout).toContain(`id=${id} marie: read`)
  expect(leftovers(demo)).toEqual([])
})

test("an interrupted demo stops its relay and removes its folders", async () => {
  const demo = script("test/demo.ts")
  const child = demo.spawn([])
  let output = ""
  child.stdout.on("data", (chunk) => {
    output += chunk
    if (!child.killed && output.includes("running at")) child.kill("SIGINT")
  })

  expect(await once(child, "exit")).toEqual([130, null])
  const health = `${/running at (\S+)/.exec(output)?.[1]}/healthz`
  await expect.poll(() => fetch(health).catch((error) => error.cause?.code)).toBe("ECONNREFUSED")
  expect(leftovers(demo)).toEqual([])
})

test("with --stay, Marie wakes a session that loads the printed plugin, and answers its question", async () => {
  const child = script("test/demo.ts").spawn(["--stay"])
  let output = ""
  child.stdout.on("data", (chunk) => {
    output += chunk
  })
  await expect.poll(() => output, { timeout: 45_000 }).toContain("Ctrl-C")
  const [, home = "", plugin = ""] = /CROSSTALK_HOME=(\S+) claude --plugin-dir (\S+)/.exec(output) ?? []
  const you = new Machine([process.execPath, join(plugin, "server.mjs"), home])
  const session = await you.session({ env: { CROSSTALK_HOME: home, CROSSTALK_WAKE: "channel" } })

  await expect.poll(() => session.notices.join()).toContain("1 message from marie")
  expect(await session.use("read")).toContain("What is the project in your folder")
  expect(await session.use("ask", { to: "marie", text: "Which port?" })).toContain("8080")
  await stop(child, "SIGINT")
})

test.runIf(process.platform === "linux")(
  "a quick benchmark prints every measure, and writes the figures where npm was run",
  {
    timeout: 600_000,
  },
  async () => {
    const folder = scratchFolder("elsewhere")
    const files = readdirSync(join(CHECKOUT, "bench", "measures"))
    // These need Claude Code, so .ci/run has them after the host tests.
    const measures = files.map((file) => file.replace(/\.ts$/, "")).filter((name) => !["wake", "plugin"].includes(name))
    const args = ["--quick", "--json", "figures.json", ...measures]
    const { code, stdout, stderr } = await script("bench/main.ts").run(args, { env: benchEnv(folder) })

    expect(code, stderr).toBe(0)
    const { figures, versions, notes } = JSON.parse(readFileSync(join(folder, "figures.json"), "utf8"))
    expect(versions.Node).toBe(process.versions.node)
    if (inject("npmEnv").CI) expect(notes.join("\n")).not.toMatch(/not installed|not measured/)
    for (const { name, value } of figures) {
      expect(stdout).toContain(name)
      // Over so short a run, a difference of two readings can be zero or less.
      expect(value, name).toBeGreaterThan(/CPU|memory for each|grew/.test(name) ? Number.NEGATIVE_INFINITY : 0)
    }
    expect(new Set(figures.map(({ measure }) => measure))).toEqual(new Set(measures))
    const databases = figures.filter(({ measure }) => measure === "notice").map(({ on }) => on)
    expect(new Set(databases)).toEqual(new Set([inject("postgresUrl") ? "PostgreSQL" : "embedded"]))
  },
)

test("the benchmark gives each figure of an older release, and the ratio", async () => {
  const folder = scratchFolder("elsewhere")
  const args = ["--quick", "--against", CHECKOUT, "--json", "figures.json", "peers"]
  const { code, stdout, stderr } = await script("bench/main.ts").run(args, { env: benchEnv(folder) })

  expect(code, stderr).toBe(0)
  expect(stdout).toMatch(/Older release +\| Ratio/)
  const { figures } = JSON.parse(readFileSync(join(folder, "figures.json"), "utf8"))
  expect(figures).toHaveLength(2)
  for (const { value, older } of figures) expect(older.ratio).toBe(value / older.value)
})

test("the benchmark refuses an unknown measure, and lists the real ones", async () => {
  const { code, stderr } = await script("bench/main.ts").run(["notise"])

  expect(code).toBe(1)
  expect(stderr).toMatch(/no measure called "notise"[\s\S]*Measures: notice, /)
})

test.each([
  ["matches no file", /moved\.ts$/, () => "export {}"],
  ["changes nothing in its file", /until\.ts$/, (source: string) => source],
])("a swap that %s fails the build", async (_, file, rewrite) => {
  const swap = new Swap(file, rewrite)
  await build({ entryPoints: [join(CHECKOUT, "test/support/until.ts")], plugins: [swap.plugin], write: false })

  expect(() => swap.assertUsed()).toThrow("changed no file")
})
