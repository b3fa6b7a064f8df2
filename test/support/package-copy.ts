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
  }

  /** Its skill then ends in "New in VERSION." */
  becomes(version: string): this {
    const names = readdirSync(this.dist, { recursive: true, encoding: "utf8" })
    for (const file of names.filter((name) => /\.m?js$/.test(name)).map((name) => join(this.dist, name)))
      writeFileSync(file, readFileSync(file, "utf8").replace(/(?<="crosstalk-sessions",version:")[^"]+/, version))
    appendFileSync(join(this.bundle, "skills", "messaging", "SKILL.md"), `\nNew in ${version}.\n`)
    writeStamp(this.bundle)
    return this
  }
}
