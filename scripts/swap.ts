import { readFileSync } from "node:fs"
import type { Plugin } from "esbuild"

/** Rewrites one file of a library in the build. */
export class Swap {
  readonly plugin: Plugin
  #used = false

  constructor(file: RegExp, rewrite: (source: string) => string) {
    this.plugin = {
      name: file.source,
      setup: ({ onLoad }) =>
        onLoad({ filter: file }, ({ path }) => {
          const source = readFileSync(path, "utf8")
          const contents = rewrite(source)
          this.#used ||= contents !== source
          return { contents, loader: "default" }
        }),
    }
  }

  /** A library that moves or reshapes the file would otherwise undo the swap in silence. */
  assertUsed(): void {
    if (!this.#used) throw new Error(`The swap ${this.plugin.name} changed no file. Update it, or delete it.`)
  }
}
