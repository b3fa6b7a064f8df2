import type { Invitation } from "@crosstalk/client"
import { PACKAGE_NAME, plural, VERSION } from "@crosstalk/client"
import { isLoopback } from "@crosstalk/protocol"

const TARBALL = `${PACKAGE_NAME}-${VERSION}.tgz`

export function showInvitation(invitation: Invitation, howToPack: string): string {
  const { relay } = invitation
  const lines = [
    "Paste this to your colleague, somewhere private: whoever has the link can pair with you.",
    "",
    ...note(invitation).map((line) => `  ${line}`),
    "",
    `Send ${TARBALL} with it. ${howToPack}`,
  ]
  if (isLoopback(relay)) {
    lines.push(
      "",
      `This link works only on this machine, or through an SSH forward to it, since the relay's address is ${relay}.`,
      "For a colleague on your LAN or VPN, restart the relay with --host 0.0.0.0 and invite again. The README has other ways.",
    )
  }
  return lines.join("\n")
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
