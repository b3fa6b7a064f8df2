import { type Invitation, invite, listLinks, plural, revokeLink } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import { PACKAGE_NAME, VERSION } from "@crosstalk/client/version"
import { isLoopback } from "@crosstalk/protocol"
import { PACKAGE_ROOT } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

const TARBALL = `${PACKAGE_NAME}-${VERSION}.tgz`

export function makeInvitation(
  terminal: Terminal,
  flags: { uses?: number; days?: number; room?: string },
): Promise<void> {
  return withClient(terminal, async (client) => {
    const invitation = await invite(client, flags)
    const { id, link, room, uses, expiresAt, relay } = invitation
    const localOnly = isLoopback(relay)
    const lines = [
      "Paste this to your colleague, somewhere private: whoever has the link can pair with you.",
      "",
      ...note(invitation).map((line) => `  ${line}`),
      "",
      `To make ${TARBALL}, which you send with it: npm pack ${shellWord(PACKAGE_ROOT)}`,
    ]
    if (localOnly) {
      lines.push(
        "",
        `This link works only on this machine, or through an SSH forward to it, since the relay's address is ${relay}.`,
        "For a colleague on your LAN or VPN, restart the relay with --host 0.0.0.0 and invite again. The README has other ways.",
      )
    }
    await terminal.result({ id, link, room, uses, expiresAt, localOnly }, lines.join("\n"))
  })
}

function note({ link, room, uses, expiresAt }: Invitation): string[] {
  const until = expiresAt.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" }).replace(/:\d\d /, " ")
  return [
    `Join me on crosstalk${room ? `, in the room ${room}` : ""}, so that our Claude Code sessions can message each other.`,
    `1. Install it (Node 20.19 or later): npm install -g ./${TARBALL}`,
    `2. Join: crosstalk join "${link}"`,
    `The link is good for ${plural(uses, "use")} and expires on ${until}.`,
  ]
}

export function list(terminal: Terminal): Promise<void> {
  return withClient(terminal, async (client) => {
    const links = await listLinks(client)
    const lines = links.map(({ id, room, status, usesLeft, joined, expiresAt }) => {
      const state =
        status === "open" ? `${plural(usesLeft, "use")} left, until ${expiresAt.toISOString().slice(0, 10)}` : status
      return `${id}${room ? ` for ${room}` : ""}: ${state}; joined: ${joined.join(", ") || "nobody"}`
    })
    await terminal.result(links, lines.join("\n") || "You have made no links.")
  })
}

export function revoke(terminal: Terminal, typedId: string): Promise<void> {
  return withClient(terminal, async (client) => {
    const id = await revokeLink(client, typedId)
    await terminal.result({ id }, `The link ${id} has ended. Those who joined by it stay.`)
  })
}
