import type { ApprovalRequest } from "@crosstalk/client"
import { oneLine } from "@crosstalk/client"

export function showApproval({ from, machine, tool, input }: ApprovalRequest): string {
  return `Let ${oneLine(from)} on ${oneLine(machine)} use ${oneLine(tool)} once, with exactly this input?\n${input}`
}
