import { execFile } from "node:child_process"
import { promisify } from "node:util"
import { binOf } from "../release.ts"
import { openTerminal } from "../terminal.ts"
import { choose, type Driver, writeInHome } from "./driver.ts"

const READY = /Ask Codex to do anything[\s\S]*m default/
const HOOK_REVIEW = /Hooks need review/
const FORM = /1\. True/

export const codex: Driver = {
  id: "codex",

  prepare(machine, modelUrl, folders) {
    writeInHome(machine, ".codex/rules/own.rules", 'prefix_rule(pattern = ["mkdir"], decision = "forbidden")\n')
    const config = [
      '# The scripted model.\nmodel = "m"\nmodel_provider = "loop"\ncheck_for_update_on_startup = false',
      // A sandbox needs user namespaces, and leaves folders in /tmp.
      'sandbox_mode = "danger-full-access"\napproval_policy = "on-request"',
      // The updater would outlive the daemon.
      "[features]\ndaemon_updates = false",
      "[tui]\nanimations = false",
      `[model_providers.loop]\nname = "loop"\nbase_url = "${modelUrl}/v1"\nwire_api = "responses"`,
      ...folders.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`),
    ]
    return [writeInHome(machine, ".codex/config.toml", `${config.join("\n\n")}\n`)]
  },

  async open({ env }, folder) {
    const terminal = openTerminal(["env", `${binOf("codex")}/codex`], env, folder)
    await terminal.sees(new RegExp(`${READY.source}|${HOOK_REVIEW.source}`))
    if (HOOK_REVIEW.test(terminal.screen())) await choose(terminal, HOOK_REVIEW, { key: "Down", to: /› 2\. Trust all/ })
    await terminal.sees(READY)
    return terminal
  },

  stop: ({ env }) => promisify(execFile)(`${binOf("codex")}/codex`, ["app-server", "daemon", "stop"], { env }),
  ourTool: (name) => `mcp__crosstalk/${name}`,
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false } }),
  answer: (terminal, yes) => choose(terminal, FORM, yes ? { key: "Up", to: /› 1\. True/ } : undefined),
  allowTool: (terminal) => choose(terminal, /Allow the crosstalk MCP server to run/),
  interrupt: async (terminal) => terminal.press("Escape"),
}
