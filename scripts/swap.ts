import type { Plugin } from "esbuild"

/** Replaces one file of a library in the build. */
export class Swap {
  readonly plugin: Plugin
  #used = false

  constructor(file: RegExp, contents: string) {
    this.plugin = {
      name: file.source,
      setup: ({ onLoad }) =>
        onLoad({ filter: file }, () => {
          this.#used = true
          return { contents, resolveDir: "." }
        }),
    }
  }

  /** A library that moves the file would otherwise undo the swap in silence. */
  assertUsed(): void {
    if (!this.#used) throw new Error(`No file matches the swap ${this.plugin.name}. Update it, or delete it.`)
  }
}
