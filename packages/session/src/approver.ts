import { type Account, type ApprovalRequest, coalesce } from "@crosstalk/client"
import { type RandomId, unicodeSlug } from "@crosstalk/protocol"
import { showApproval } from "@crosstalk/text"
import type { Host } from "./host.ts"

const UNANSWERED =
  "Another session's permission prompt got no answer here. To answer it, run `crosstalk approve` in a terminal."

/** Puts other sessions' permission prompts to this session's human, in a dialog. The model hears nothing of them. */
export function serveAsApprover(account: Account, host: Host): void {
  const dialogs = new Map<RandomId, AbortController>()

  const put = async (request: ApprovalRequest, dialog: AbortController): Promise<void> => {
    const allow = await host.askHuman(showApproval(request), dialog.signal)
    if (allow === undefined) {
      if (!dialog.signal.aborted) account.emit("news", UNANSWERED)
      return
    }
    const lost = await account.approvals.answer(request, allow).then(
      (counted) => (counted ? undefined : "It was settled elsewhere."),
      (error: Error) => error.message,
    )
    if (lost) account.emit("news", `Your answer to a permission prompt did not count. ${lost}`)
  }

  // One at a time, or an older list could reopen a dialog that a newer one closed.
  const look = coalesce(async (): Promise<void> => {
    const requests = (await account.approvals.pending()).filter(
      ({ approver }) => unicodeSlug(approver ?? "") === account.session?.name,
    )
    for (const [nonce, dialog] of dialogs) {
      if (requests.some((request) => request.nonce === nonce)) continue
      dialog.abort()
      dialogs.delete(nonce)
    }
    for (const request of requests.filter(({ nonce }) => !dialogs.has(nonce))) {
      const dialog = new AbortController()
      dialogs.set(request.nonce, dialog)
      put(request, dialog).catch(() => {})
    }
  })

  account.on("approvalsChanged", () => look().catch(() => {}))
  account.on("recheck", () => dialogs.size > 0 && look().catch(() => {}))
}
