import { readFileSync, realpathSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { type Claude, prepareClaude, startClaude } from "../claude.ts"
import { type Driver, writeInHome } from "./driver.ts"

export const claude: Driver = {
  id: "claude",

  prepare(machine, _modelUrl, folders) {
    machine.env = prepareClaude(machine.env, machine.cwd)
    const answers = join(machine.env.CLAUDE_CONFIG_DIR ?? "", ".claude.json")
    const projects = Object.fromEntries(folders.map((each) => [realpathSync(each), { hasTrustDialogAccepted: true }]))
    writeFileSync(answers, JSON.stringify({ ...JSON.parse(readFileSync(answers, "utf8")), projects }))
    const permissions = { allow: ["Bash(touch *)", "Bash(ls *)"], deny: ["Bash(mkdir *)"] }
    // Claude Code writes this file anew, in its own layout.
    return [writeInHome(machine, ".claude/settings.json", `${JSON.stringify({ permissions }, null, 2)}\n`)]
  },

  open: ({ env }, cwd, url) => startClaude({ env, cwd }, { model: { url } }),
  ourTool: (name) => `mcp__plugin_crosstalk_crosstalk__${name}`,
  shell: (command) => ({ tool: "Bash", input: { command } }),
  answer: (terminal, yes) => (terminal as Claude).answer(yes ? "Enter" : "Escape"),
  allowTool: (terminal) => (terminal as Claude).answer("Enter"),
  interrupt: async (terminal) => terminal.press("Escape"),
}
