import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { checkoutOf } from "@crosstalk/client/checkouts"
import { failed } from "@crosstalk/client/doctor"
import { SECOND_MS } from "@crosstalk/protocol"
import { settingIn } from "../../plugin/host-files.ts"
import { asJson, bridgedInstaller, CALL_TIMEOUT_MS, HOOK_TIMEOUT_MS } from "../bridged/installer.ts"
import { COPILOT_HOOKS } from "./hooks.ts"
import { copilotSettings, hooksDisabledBy } from "./settings.ts"

export const COPILOT_INSTALLER = bridgedInstaller({
  id: "copilot",

  waking: {
    question:
      'Copilot CLI can be woken only with "experimental" on in its settings, which turns on its other experimental features too. Turn it on?',
    edits: (settings) => [{ file: copilotSettings(settings), path: ["experimental"], value: true }],
  },

  files(entries, config) {
    const timeoutSec = HOOK_TIMEOUT_MS / SECOND_MS
    const hooks = COPILOT_HOOKS.map((event) => [event, [{ type: "command", bash: entries.hook(event), timeoutSec }]])
    const extension = [
      "// Written by `crosstalk install copilot`, and removed by `crosstalk uninstall copilot`.",
      'import { joinSession } from "@github/copilot-sdk/extension"',
      `import { extend } from ${JSON.stringify(pathToFileURL(join(entries.current, "copilot-extension.mjs")))}`,
      `extend(await joinSession({}), ${JSON.stringify(entries.home)})\n`,
    ]
    return {
      [join(config, "hooks", "crosstalk.json")]: asJson({ version: 1, hooks: Object.fromEntries(hooks) }),
      [join(config, "extensions", "crosstalk", "extension.mjs")]: extension.join("\n"),
      [join(config, "skills", "crosstalk", "SKILL.md")]: entries.skill,
    }
  },

  edits({ server }, config) {
    const file = join(config, "mcp-config.json")
    const path = ["mcpServers", "crosstalk"]
    // An entry of the user's may leave some of our tools out.
    const tools = settingIn(file, [...path, "tools"]) ?? ["*"]
    return [{ file, path, value: { type: "local", ...server, tools, timeout: CALL_TIMEOUT_MS } }]
  },

  check(settings) {
    const file = hooksDisabledBy(settings, checkoutOf(settings.folder) ?? settings.folder)
    return file ? failed("All hooks are switched off.", `Remove "disableAllHooks" from ${file}.`) : undefined
  },
})
