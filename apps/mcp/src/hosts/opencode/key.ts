import { createHash } from "node:crypto"

/** One OpenCode process starts a server for each folder that it opens. That server is of all its conversations there. */
export function opencodeKey(hostPid: number, folder: string): string {
  return `opencode-${hostPid}-${createHash("sha256").update(folder).digest("hex").slice(0, 12)}`
}
