import { binOf } from "../release.ts"
import { openTerminal } from "../terminal.ts"
import { choose, type Driver, escapeTwice, writeInHome } from "./driver.ts"

const RULES = ["--allow-tool=shell(touch)", "--deny-tool=shell(mkdir)"]

export const copilot: Driver = {
  id: "copilot",

  prepare(machine, modelUrl, folders) {
    Object.assign(machine.env, {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: "m",
    })
    writeInHome(machine, ".copilot/config.json", { trustedFolders: folders })
    return [
      writeInHome(machine, ".copilot/settings.json", { banner: "never" }),
      writeInHome(machine, ".copilot/mcp-config.json", { mcpServers: {} }),
    ]
  },

  async open({ env }, folder) {
    const terminal = openTerminal([`${binOf("copilot")}/copilot`, ...RULES], env, folder)
    await terminal.sees("/ commands")
    return terminal
  },

  ourTool: (name) => `crosstalk-${name}`,
  shell: (command) => ({ tool: "bash", input: { command, description: "A command" } }),
  answer: (terminal, yes) =>
    choose(terminal, /crosstalk needs information/, yes ? { key: "Up", to: /❯ Yes/ } : undefined),
  allowTool: (terminal) => choose(terminal, /❯ 1\. Yes/),

  interrupt: (terminal) => escapeTwice(terminal, /Working/, /Working(?!.*esc esc)/),
}
