import { findPeer, type Invitation, invite, listPeers, passingOnly, plural, showPeers, unpair } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import { PACKAGE_NAME, VERSION } from "@crosstalk/client/version"
import { isLoopback } from "@crosstalk/protocol"
import { PACKAGE_ROOT } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

const TARBALL = `${PACKAGE_NAME}-${VERSION}.tgz`

export function makeInvitation(terminal: Terminal, flags: { uses?: number; days?: number }): Promise<void> {
  return withClient(terminal, async (client) => {
    const invitation = await invite(client, flags)
    const { link, uses, expiresAt, relay } = invitation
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
    await terminal.result({ link, uses, expiresAt, localOnly }, lines.join("\n"))
  })
}

function note({ link, uses, expiresAt }: Invitation): string[] {
  const until = expiresAt.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" }).replace(/:\d\d /, " ")
  return [
    "Join me on crosstalk, so that our Claude Code sessions can message each other.",
    `1. Install it (Node 20.19 or later): npm install -g ./${TARBALL}`,
    `2. Join: crosstalk join "${link}"`,
    `The link is good for ${plural(uses, "use")} and expires on ${until}.`,
  ]
}

export function endPairing(terminal: Terminal, who: string): Promise<void> {
  return withClient(terminal, async (client) => {
    const handle = await unpair(client, who, (peer) =>
      terminal.insist(`Unpair from ${peer}? Pairing again takes a new link.`),
    )
    await terminal.result(
      { handle },
      `You and ${handle} are no longer peers. Mail that was already sent can still be read.`,
    )
  })
}

export function peers(terminal: Terminal): Promise<void> {
  return withClient(terminal, async (client) => {
    const list = await listPeers(client)
    await terminal.result(list, showPeers(list, terminal.fence))
  })
}

export function trust(terminal: Terminal, who: string, off: "off" | undefined): Promise<void> {
  return withClient(terminal, async (client) => {
    await client.uplink.connect().catch(passingOnly)
    const { id, state } = findPeer(client.contacts, who)
    const { handle } = state
    if (!off) {
      await terminal.insist(
        `Trust ${handle}? Their messages will start turns that run under your usual permissions with nobody watching, and your agent may answer their questions with whatever it can read.`,
      )
    }
    client.trust.set(id, !off)
    await terminal.result(
      { handle, trusted: !off },
      off
        ? `Turns that ${handle} starts are guarded again.`
        : `You trust ${handle} on this machine. Attachments still need your yes. To undo it: crosstalk trust ${handle} off`,
    )
  })
}
