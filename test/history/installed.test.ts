import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterEach, expect, test } from "vitest"
import { CHECKOUT, Machine, stopAll } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"
import { filesOf, folderOf } from "./support.ts"

afterEach(stopAll)

onEachDatabase(
  (newRelay) => {
    test.skipIf(process.platform === "win32")(
      "the package and the plugin carry SQLite, and search without it",
      async () => {
        const { ana, ben } = await (await newRelay()).paired("ana", "ben")
        await ana.send("ben", "the needle")
        const folder = scratchFolder("package")
        cpSync(join(CHECKOUT, "dist"), join(folder, "dist"), { recursive: true })
        cpSync(join(CHECKOUT, "package.json"), join(folder, "package.json"))
        const programs = scratchFolder("bin")
        writeFileSync(join(programs, "claude"), "#!/bin/sh\n", { mode: 0o755 })
        const machine = new Machine([process.execPath, join(folder, "dist", "crosstalk.js")])
        Object.assign(machine.env, { CROSSTALK_HOME: ben.home, PATH: `${programs}:${machine.env.PATH}` })
        const search = () => machine.json("read", "--search", "needle")

        expect(await search()).toMatchObject([{ text: "the needle" }])
        expect(filesOf(ben)).toHaveLength(1)
        const copy = (await machine.json<{ folder: string }>("install", "claude")).folder
        expect(readdirSync(join(copy, "node_modules/@photostructure/sqlite/prebuilds"))).toHaveLength(1)

        rmSync(folderOf(ben), { recursive: true })
        rmSync(join(folder, "dist/node_modules/@photostructure/sqlite/prebuilds"), { recursive: true })
        expect(await search()).toMatchObject([{ text: "the needle" }])
        expect(existsSync(folderOf(ben))).toBe(false)

        const plugin = Object.assign(new Machine([process.execPath, join(copy, "server.mjs")]), { env: machine.env })
        expect(await (await plugin.session()).use("read", { search: "needle" })).toContain("the needle")
        expect(filesOf(ben)).toHaveLength(1)
      },
    )
  },
  ["embedded"],
)
