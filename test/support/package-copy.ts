import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import { writeStamp } from "../../apps/mcp/src/plugin/stamp.ts"
import { CHECKOUT } from "./machine.ts"
import { scratchFolder } from "./scratch.ts"

/** A copy of the built package, without its databases, that a test can upgrade or delete. */
export class PackageCopy {
  readonly dist = scratchFolder("dist")
  readonly bundle = join(this.dist, "plugin")
  readonly command = [process.execPath, join(this.dist, "crosstalk.js")]

  constructor() {
    cpSync(join(CHECKOUT, "dist"), this.dist, { recursive: true, filter: (path) => basename(path) !== "node_modules" })
    writeFileSync(join(this.dist, "package.json"), JSON.stringify({ type: "module" }))
  }

  /** Its skill then ends in "New in VERSION." */
  becomes(version: string): this {
    for (const folder of [join(this.dist, "chunks"), join(this.bundle, "chunks")])
      for (const file of readdirSync(folder).map((name) => join(folder, name)))
        writeFileSync(file, readFileSync(file, "utf8").replace(/(?<="crosstalk-sessions",version:")[^"]+/, version))
    appendFileSync(join(this.bundle, "skills", "messaging", "SKILL.md"), `\nNew in ${version}.\n`)
    writeStamp(this.bundle)
    return this
  }
}
