import { plural, vouchedInstaller } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import { isLoopback } from "@crosstalk/protocol"
import { joinCommands, showInvitation } from "@crosstalk/text"
import { DIST, PACKAGE_ROOT } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export function makeInvitation(
  terminal: Terminal,
  flags: { uses?: number; days?: number; room?: string },
): Promise<void> {
  return withAccount(terminal, async (account) => {
    const invitation = await account.peers.invite(flags)
    const { id, link, room, uses, expiresAt, relay } = invitation
    const localOnly = isLoopback(relay)
    const installer = vouchedInstaller(DIST, invitation.served)
    const { posix: command, powershell } = joinCommands(invitation, installer)
    const text = showInvitation(invitation, installer, `To make that file: npm pack ${shellWord(PACKAGE_ROOT)}`)
    await terminal.result(
      { id, link, command, powershell, needsFile: !installer, room, uses, expiresAt, localOnly },
      text,
    )
  })
}

export function list(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    const links = await account.peers.links()
    const lines = links.map(({ id, room, status, usesLeft, joined, expiresAt }) => {
      const state =
        status === "open" ? `${plural(usesLeft, "use")} left, until ${expiresAt.toISOString().slice(0, 10)}` : status
      return `${id}${room ? ` for ${room}` : ""}: ${state}; joined: ${joined.join(", ") || "nobody"}`
    })
    await terminal.result(links, lines.join("\n") || "You have made no links.")
  })
}

export function revoke(terminal: Terminal, typedId: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const id = await account.peers.revokeLink(typedId)
    await terminal.result({ id }, `The link ${id} has ended. Those who joined by it stay.`)
  })
}
