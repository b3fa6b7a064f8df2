import { createHash } from "node:crypto"
import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs"
import { join, resolve } from "node:path"
import { makeFolder, replaceFile } from "@crosstalk/client/disk"
import { parseJson } from "@crosstalk/protocol"
import * as z from "zod"

/** Claude Code adds these to the user's settings for a plugin, and leaves them there, empty, when it is removed. */
const SECTIONS = ["enabledPlugins", "extraKnownMarketplaces"]

const ClaudeSettings = z.record(z.string(), z.unknown())
const Before = z.object({ hadFile: z.boolean(), lacked: z.array(z.string()) })

/** What an install adds to one Claude Code configuration. A person may have several, which share the plugin's files. */
export class Footprint {
  readonly #settings: string
  readonly #records: string
  readonly #record: string

  constructor(marketplace: string, claudeConfig: string) {
    this.#settings = resolve(claudeConfig, "settings.json")
    this.#records = join(marketplace, "installs")
    this.#record = join(this.#records, `${createHash("sha256").update(this.#settings).digest("hex").slice(0, 12)}.json`)
  }

  /** Only the first install sees the settings as the user had them. */
  record(): void {
    if (existsSync(this.#record)) return
    const settings = read(this.#settings, ClaudeSettings) ?? {}
    const before = { hadFile: existsSync(this.#settings), lacked: SECTIONS.filter((name) => !(name in settings)) }
    makeFolder(this.#records)
    replaceFile(this.#record, JSON.stringify(before))
  }

  /** Settings that cannot be parsed are left alone. */
  erase(): void {
    const before = read(this.#record, Before)
    const settings = read(this.#settings, ClaudeSettings)
    if (before && settings) {
      const entries = Object.entries(settings)
      const kept = entries.filter(([name, value]) => !(before.lacked.includes(name) && JSON.stringify(value) === "{}"))
      if (kept.length === 0 && !before.hadFile) rmSync(this.#settings)
      else if (kept.length < entries.length) replace(this.#settings, Object.fromEntries(kept))
    }
    rmSync(this.#record, { force: true })
  }

  get hasOthers(): boolean {
    return existsSync(this.#records) && readdirSync(this.#records).some((name) => name.endsWith(".json"))
  }
}

function read<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return existsSync(path) ? parseJson(schema, readFileSync(path, "utf8")) : undefined
}

/**
 * Writes atomically, since open sessions watch the file. Follows a symlink, since the file often lives among dotfiles.
 */
function replace(path: string, settings: object): void {
  const target = realpathSync(path)
  const { mode } = statSync(target)
  replaceFile(target, `${JSON.stringify(settings, null, 2)}\n`, { mode, flush: true })
  // The umask may have taken some of it away.
  chmodSync(target, mode)
}
