import { existsSync } from "node:fs"
import type { Installer } from "../common/installer.ts"
import { CLAUDE_PLUGIN, installPlugin, marketplaceFolder, uninstallPlugin } from "./plugin/install.ts"
import { findClaude } from "./program.ts"

export const CLAUDE_INSTALLER: Installer = {
  id: "claude",
  plugin: CLAUDE_PLUGIN,
  isFound: (settings) => !!findClaude(settings),
  isInstalled: (settings) => existsSync(marketplaceFolder(settings)),
  install: async (settings, bundle) => ({ folder: await installPlugin(settings, bundle) }),
  uninstall: uninstallPlugin,
}
