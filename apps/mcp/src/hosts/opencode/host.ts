import type { Settings } from "@crosstalk/client/settings"
import type { Host } from "@crosstalk/session"
import { standInToolServer } from "../../stand-in-server.ts"
import { BridgedHost } from "../bridged/host.ts"
import { HOST_NAMES } from "../common/names.ts"
import type { Remark } from "../common/turns.ts"
import { opencodeHeadless } from "./headless.ts"

/** Its server plugin reports and guards, and is what starts this server. Its terminal plugin is the bridge. */
export class OpenCodeHost extends BridgedHost {
  readonly name = HOST_NAMES.opencode
  override readonly standIn: Host["standIn"]

  constructor(settings: Settings) {
    super(settings)
    const runHeadless = opencodeHeadless(settings)
    this.standIn = runHeadless && { runHeadless, toolServer: standInToolServer() }
  }

  protected start(): void {
    const key = this.settings.endpointKeys.find((each) => each.startsWith("opencode-"))
    if (key) this.publishAs(key)
  }

  protected async showDialog(message: string, signal: AbortSignal): Promise<boolean | undefined> {
    if (!this.bridge) return undefined
    return this.askBridge<boolean | undefined>("ask", { message }, signal).finally(() => this.bridge?.notify("dismiss"))
  }

  protected remarks(): Promise<Remark[]> {
    return this.askBridge("remarks")
  }
}
