import { badInput } from "@crosstalk/protocol"
import { OBSTACLES, partialFootprints, showOverlaps } from "@crosstalk/text/overlaps"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export function overlaps(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    await account.refresh()
    const report = await account.overlaps.look()
    if (typeof report === "string") throw badInput(OBSTACLES[report])
    for (const line of partialFootprints(report)) terminal.aside(line)
    await terminal.result(report.overlaps, showOverlaps(report, account.now()))
  })
}
