import type { Finding } from "@crosstalk/client/doctor"
import type { Settings } from "@crosstalk/client/settings"
import type { Plugin } from "../../plugin/builds.ts"
import type { HostId } from "./names.ts"

export interface Installer {
  id: HostId
  plugin: Plugin
  isFound(settings: Settings): boolean
  isInstalled(settings: Settings): boolean
  /** Gives the build's folder, and what its user should know. `agrees` asks before a setting of the host's is changed. */
  install(
    settings: Settings,
    bundle: string,
    agrees: (question: string) => Promise<boolean>,
  ): Promise<{ folder: string; note?: string }>
  uninstall(settings: Settings): Promise<void>
  /** For `doctor`, which has parts of its own for Claude Code. */
  check?(settings: Settings): Finding
}
