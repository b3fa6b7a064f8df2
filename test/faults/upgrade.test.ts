import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { isBuiltin } from "node:module"
import { dirname, join } from "node:path"
import { afterEach, expect, inject, test } from "vitest"
import { CHECKOUT, Machine, stopAll } from "../support/machine.ts"
import { type Host, idIn } from "../support/mcp.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const DIST = join(CHECKOUT, "dist")

afterEach(stopAll)

/** Replaces what is in the folder, as npm does. No two builds share a chunk's name. */
function installBuild(folder: string, build: string): void {
  const renamed = (text: string): string => text.replace(/-([A-Z0-9]{8})\.(m?js)\b/g, `-$1-${build}.$2`)
  rmSync(folder, { recursive: true })
  for (const name of readdirSync(DIST, { recursive: true, encoding: "utf8" })) {
    if (name.startsWith("node_modules") || !/\.m?js$|^package\.json$/.test(name)) continue
    const path = join(folder, "dist", renamed(name))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, renamed(readFileSync(join(DIST, name), "utf8")))
  }
  cpSync(join(CHECKOUT, "package.json"), join(folder, "package.json"))
}

/** The session has so far done nothing but connect, so each of these is a first use. */
async function expectToWork(session: Host, paul: Person): Promise<void> {
  const slices = [{ kind: "text", content: "attached" }]
  expect(await session.use("send", { to: "paul", text: "still here", slices })).toMatch(/^stored/)
  expect(await paul.readTexts()).toEqual(["still here"])
  await paul.send("marie", "good", { slices: [{ kind: "text", content: "enclosed" }] })
  await expect.poll(() => session.notices).toHaveLength(1)
  expect(await session.use("read_slice", { message_id: idIn(await session.use("read")) })).toContain("enclosed")
}

test("a session's code loads no file late, but SQLite and a Kerberos module that it can do without", () => {
  const code = readFileSync(join(DIST, "plugin", "session.js"), "utf8")
  const loaded = new Set([...code.matchAll(/\b(?:require|import)\("([^"]+)"\)/g)].map(([, name]) => name))

  expect([...loaded].filter((name) => !isBuiltin(name)).sort()).toEqual(["@photostructure/sqlite", "kerberos"])
})

onEachDatabase(
  (newRelay) => {
    async function installed(): Promise<{ paul: Person; machine: Machine; folder: string }> {
      const { paul } = await (await newRelay()).paired("paul")
      const folder = scratchFolder("package")
      installBuild(folder, "old")
      const machine = new Machine([process.execPath, join(folder, "dist", "crosstalk.js")])
      machine.env.CROSSTALK_WAKE = "channel"
      return { paul, machine: await machine.join(await paul.invite(), "Marie"), folder }
    }

    test("`crosstalk mcp` goes on working when the package is replaced under it", async () => {
      const { paul, machine, folder } = await installed()
      const session = await machine.session()
      await session.use("peers")

      installBuild(folder, "new")
      await expectToWork(session, paul)
      expect(await machine.json("send", "paul", "from the new build")).toMatchObject({ status: "stored" })
    })

    test.skipIf(process.platform === "win32")("so does the plugin's copy, even once that is deleted", async () => {
      const { paul, machine, folder } = await installed()
      const programs = scratchFolder("bin")
      writeFileSync(join(programs, "claude"), "#!/bin/sh\n", { mode: 0o755 })
      machine.env.PATH = `${programs}:${machine.env.PATH}`
      const copy = (await machine.json<{ folder: string }>("install", "claude")).folder
      const plugin = Object.assign(new Machine([process.execPath, join(copy, "server.mjs")]), { env: machine.env })
      const session = await plugin.session()
      await session.use("peers")
      const files = readdirSync(copy, { recursive: true })

      installBuild(folder, "new")
      expect((await machine.json("install", "claude")).folder).not.toBe(copy)
      expect(readdirSync(copy, { recursive: true })).toEqual(files)
      rmSync(copy, { recursive: true })
      await expectToWork(session, paul)
    })
  },
  [inject("postgresUrl") ? "PostgreSQL" : "embedded"],
)
