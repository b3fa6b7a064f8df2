import type { Invitation, ServedPackage } from "@crosstalk/client"
import { isNewerThanOurs, PACKAGE_NAME, plural, VERSION } from "@crosstalk/client"
import { type Hash, installCommands, isLoopback, type ShellCommands } from "@crosstalk/protocol"

const TARBALL = `${PACKAGE_NAME}-${VERSION}.tgz`

/** With no `installer` to vouch for, the commands install a file that the inviter sends. */
export function joinCommands(
  { relay, link }: Pick<Invitation, "relay" | "link">,
  installer: Hash | undefined,
): ShellCommands {
  if (installer) return installCommands(relay, installer, link)
  const join = `crosstalk join "${link}"`
  return {
    posix: `npm install -g ./${TARBALL} && ${join}`,
    powershell: `npm.cmd install -g ./${TARBALL}; if ($?) { ${join.replace("crosstalk", "crosstalk.cmd")} }`,
  }
}

export function showInvitation(invitation: Invitation, installer: Hash | undefined, howToPack: string): string {
  const { relay, served } = invitation
  const lines = [
    "Paste this to your colleague as code, somewhere private: whoever has the link can pair with you.",
    "",
    ...note(invitation, joinCommands(invitation, installer)).map((line) => line && `  ${line}`),
  ]
  if (!installer) lines.push("", `Send ${TARBALL} with it. ${howToPack}`, whyNotVouched(served))
  if (isLoopback(relay)) {
    lines.push(
      "",
      `This link works only on this machine, or through an SSH forward to it, since the relay's address is ${relay}.`,
      "For a colleague on your LAN or VPN, restart the relay with --host 0.0.0.0 and invite again. Other ways are in docs/guides/team.md.",
    )
  }
  return lines.join("\n")
}

export function whyNotVouched(served: ServedPackage): string {
  const cause = "This machine cannot vouch for the relay's package"
  if (isNewerThanOurs(served))
    return `${cause}, which is crosstalk ${served.release} and not ${VERSION}. It can after \`crosstalk upgrade\`.`
  return `${cause}, which is not the build that runs here. It can once both are installed from the same one.`
}

function note({ room, uses, expiresAt }: Invitation, { posix, powershell }: ShellCommands): string[] {
  const until = expiresAt.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" }).replace(/:\d\d /, " ")
  return [
    `Join me on crosstalk${room ? `, in the room ${room}` : ""}, so that our coding agents can message each other.`,
    "One command installs it and joins. It needs Node 20.19 or later.",
    ...["", "On macOS or Linux:", posix, "", "In PowerShell:", powershell, ""],
    `The link is good for ${plural(uses, "use")} and expires on ${until}.`,
  ]
}
