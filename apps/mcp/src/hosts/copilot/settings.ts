import { join } from "node:path"
import type { Settings } from "@crosstalk/client/settings"
import { settingIn } from "../../plugin/host-files.ts"

export function copilotSettings({ configOf }: Settings): string {
  return join(configOf.copilot, "settings.json")
}

/** The file that switches all hooks off here, if one does. */
export function hooksDisabledBy(settings: Settings, repository: string): string | undefined {
  const ofRepository = ["settings.local.json", "settings.json"].map((name) =>
    join(repository, ".github", "copilot", name),
  )
  return [...ofRepository, copilotSettings(settings)].find((file) => settingIn(file, ["disableAllHooks"]) === true)
}
