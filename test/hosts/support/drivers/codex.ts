import { readFileSync } from "node:fs"
import { join } from "node:path"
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
      // Threads that were left keep their names, however slow the machine.
      "thread_unload_delay_secs = 3600",
      // A sandbox needs user namespaces, and leaves folders in /tmp.
      'sandbox_mode = "danger-full-access"\napproval_policy = "on-request"',
      "[tui]\nanimations = false\nshow_tooltips = false\nscreen_reader_detection_done = true",
      `[model_providers.loop]\nname = "loop"\nbase_url = "${modelUrl}/v1"\nwire_api = "responses"`,
      ...folders.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`),
    ]
    return [writeInHome(machine, ".codex/config.toml", `${config.join("\n\n")}\n`)]
  },

  async open({ env }, folder, _modelUrl, args) {
    const terminal = openTerminal(["env", `${binOf("codex")}/codex`, ...args], env, folder)
    await terminal.sees(new RegExp(`${READY.source}|${HOOK_REVIEW.source}`))
    if (HOOK_REVIEW.test(terminal.screen())) await choose(terminal, HOOK_REVIEW, { key: "Down", to: /› 2\. Trust all/ })
    await terminal.sees(READY)
    return terminal
  },

  // `daemon stop` would wait a minute for any turn to end, and leave the updater running.
  stop({ env }) {
    for (const name of ["daemon-updater.pid", "daemon.pid"]) {
      const { pid } = JSON.parse(readFileSync(join(env.HOME ?? "", ".codex", "app-server-daemon", name), "utf8"))
      process.kill(pid, "SIGKILL")
    }
  },

  ourTool: (name) => `mcp__crosstalk/${name}`,
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false } }),
  answer: (terminal, yes) => choose(terminal, FORM, yes ? { key: "Up", to: /› 1\. True/ } : undefined),
  allowTool: (terminal) => choose(terminal, /Allow the crosstalk MCP server to run/),
  interrupt: async (terminal) => terminal.press("Escape"),
}
