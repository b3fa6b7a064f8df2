import { binOf } from "../release.ts"
import { openTerminal } from "../terminal.ts"
import { choose, type Driver, escapeTwice, writeInHome } from "./driver.ts"

const DIALOG = /Yes, go ahead/

export const opencode: Driver = {
  id: "opencode",

  prepare(machine, modelUrl) {
    for (const part of ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS"]) machine.env[`OPENCODE_DISABLE_${part}`] = "1"
    // It would wait a minute for the registry, to fetch types for plugins.
    machine.env.npm_config_offline = "true"
    const loop = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${modelUrl}/v1` }, models: { m: {} } }
    const config = {
      ...{ $schema: "https://opencode.ai/config.json", model: "loop/m", provider: { loop }, snapshot: false },
      permission: { bash: { "mkdir *": "deny" } },
    }
    return [
      writeInHome(machine, ".config/opencode/opencode.json", config),
      writeInHome(machine, ".config/opencode/tui.jsonc", '{\n\t// Easier on the eyes.\n\t"theme": "nord",\n}\n'),
    ]
  },

  async open({ env }, folder) {
    const terminal = openTerminal(["env", `${binOf("opencode")}/opencode`], env, folder)
    await terminal.sees("Ask anything")
    return terminal
  },

  ourTool: (name) => `crosstalk_${name}`,
  shell: (command) => ({ tool: "bash", input: { command, description: "A command" } }),

  async answer(terminal, yes) {
    await terminal.sees(DIALOG)
    // Only a colour shows which line is chosen.
    if (yes) terminal.press("Down")
    await choose(terminal, DIALOG)
  },

  allowTool: (terminal) => choose(terminal, /Allow once/),

  interrupt: (terminal) => escapeTwice(terminal, /esc (again to )?interrupt/, /again to interrupt/),
}
