import { chmodSync } from "node:fs"
import { join } from "node:path"
import { failed } from "@crosstalk/client/doctor"
import { shellWord } from "@crosstalk/client/platform"
import { VERSION } from "@crosstalk/client/version"
import { settingIn } from "../../plugin/host-files.ts"
import { asJson, bridgedInstaller, CALL_TIMEOUT_MS, HOOK_TIMEOUT_MS, ourTools } from "../bridged/installer.ts"
import { GEMINI_HOOKS, SHELL } from "./hooks.ts"
import { waiterScript, wakeSettings } from "./waiter.ts"

export const GEMINI_INSTALLER = bridgedInstaller({
  id: "gemini",
  note: "A session can be woken once its agent has read a file or its mail.",

  waking: {
    question:
      "Gemini CLI can be woken only with its experimental model steering on, and with the end of any background command told to the model. Turn both on?",
    edits: wakeSettings,
  },

  files(entries, config) {
    const extension = join(config, "extensions", "crosstalk")
    const mcpServers = { crosstalk: { ...entries.server, timeout: CALL_TIMEOUT_MS } }
    const hooks = GEMINI_HOOKS.map((event) => [
      event,
      [{ hooks: [{ type: "command", name: "crosstalk", command: entries.hook(event), timeout: HOOK_TIMEOUT_MS }] }],
    ])
    return {
      [join(extension, "gemini-extension.json")]: asJson({ name: "crosstalk", version: VERSION, mcpServers }),
      [join(extension, "hooks", "hooks.json")]: asJson({ hooks: Object.fromEntries(hooks) }),
      [join(extension, "skills", "crosstalk", "SKILL.md")]: entries.skill,
      // An extension's own allow rules are ignored.
      [join(config, "policies", "crosstalk.toml")]: policy(entries.home),
      [waiterScript(entries.home)]: `#!/bin/sh\n${entries.shellLine("gemini-waiter", entries.home)} "$1"\n`,
    }
  },

  register: async (_gemini, { home }) => chmodSync(waiterScript(home), 0o700),

  check({ configOf }) {
    const file = join(configOf.gemini, "settings.json")
    if (settingIn(file, ["mcpServers", "crosstalk"]))
      return failed("A server of your own hides the plugin's.", `Remove "crosstalk" from "mcpServers" in ${file}.`)
    if (settingIn(file, ["hooksConfig", "enabled"]) !== false) return undefined
    return failed("All hooks are switched off.", `Remove "hooksConfig.enabled" from ${file}.`)
  },
})

/** At the lowest priority, so that any rule of the user's wins. The waiter is not allowed in Plan mode. */
function policy(home: string): string {
  const rules = [
    ...ourTools(true).map((toolName) => ({ mcpName: "crosstalk", toolName })),
    { toolName: SHELL, commandPrefix: shellWord(waiterScript(home)), modes: ["default", "autoEdit", "yolo"] },
  ]
  const table = (rule: object): string =>
    Object.entries({ ...rule, decision: "allow", priority: 0 })
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join("")
  return rules.map((rule) => `[[rule]]\n${table(rule)}`).join("\n")
}
