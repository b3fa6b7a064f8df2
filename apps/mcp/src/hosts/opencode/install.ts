import { existsSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { bridgedInstaller, CALL_TIMEOUT_MS, type Entries } from "../bridged/installer.ts"
import type { PluginOptions } from "./server-plugin.ts"

export const OPENCODE_INSTALLER = bridgedInstaller({
  id: "opencode",

  files(entries, config) {
    const { home, server, current } = entries
    const options: PluginOptions = { home, server, skills: join(current, "skill"), callTimeoutMs: CALL_TIMEOUT_MS }
    const module = (kind: string, plugin: string): string =>
      [
        "// Written by `crosstalk install opencode`, and removed by `crosstalk uninstall opencode`.",
        `import { ${plugin} } from ${JSON.stringify(pathToFileURL(join(current, "opencode-plugin.mjs")))}`,
        `export default { id: "crosstalk", ${kind}: async (host) => ${plugin}(host, ${JSON.stringify(options)}) }\n`,
      ].join("\n")
    return {
      [join(config, "plugins", "crosstalk.js")]: module("server", "serverPlugin"),
      [terminalModule(entries)]: module("tui", "terminalPlugin"),
    }
  },

  edits(entries, config) {
    const file = [join(config, "tui.jsonc")].find(existsSync) ?? join(config, "tui.json")
    return [{ file, path: ["plugin"], value: terminalModule(entries), adds: true }]
  },
})

function terminalModule({ root }: Entries): string {
  return join(root, "terminal.js")
}
