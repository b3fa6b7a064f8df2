import { binOf } from "../release.ts"
import { openTerminal } from "../terminal.ts"
import { choose, type Driver, pressUntil, writeInHome } from "./driver.ts"

export const gemini: Driver = {
  id: "gemini",

  prepare(machine, modelUrl, folders) {
    Object.assign(machine.env, { GEMINI_API_KEY: "not-a-key", GOOGLE_GEMINI_BASE_URL: modelUrl })
    writeInHome(
      machine,
      ".gemini/trustedFolders.json",
      Object.fromEntries(folders.map((each) => [each, "TRUST_FOLDER"])),
    )
    const rule = (commandPrefix: string, decision: string) =>
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${commandPrefix}"\ndecision = "${decision}"\npriority = 100\n`
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-pro" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      // A hook of the user's, which says once whatever a test has left for it.
      hooks: { AfterAgent: [{ hooks: [{ type: "command", command: "cat ~/go-on 2>/dev/null; rm -f ~/go-on" }] }] },
      ui: { showSpinner: false },
    }
    return [
      writeInHome(machine, ".gemini/settings.json", settings),
      writeInHome(
        machine,
        ".gemini/policies/own.toml",
        rule("touch", "allow") + rule("ls", "allow") + rule("mkdir", "deny"),
      ),
    ]
  },

  async open({ env }, folder) {
    const terminal = openTerminal(["env", `${binOf("gemini")}/gemini`], env, folder)
    await terminal.sees(/1 MCP server[\s\S]*Type your message/)
    return terminal
  },

  ourTool: (name) => `mcp_crosstalk_${name}`,
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  allowTool: (terminal) => choose(terminal, /1\. Allow once/),
  interrupt: (terminal) => pressUntil(terminal, "Escape", (screen) => screen.includes("Request cancelled")),
}
