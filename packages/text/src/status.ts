import type { Overview } from "@crosstalk/client"
import { plural } from "@crosstalk/client"

export function statusLine({ connection, unread, invitations, queued, holding }: Overview): string {
  const facts = [
    unread === null ? connection : `${unread} unread`,
    invitations > 0 && plural(invitations, "invitation"),
    queued > 0 && `${queued} queued`,
    holding,
  ]
  return `crosstalk: ${facts.filter(Boolean).join(" · ")}`
}
