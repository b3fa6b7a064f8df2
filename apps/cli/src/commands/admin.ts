import { reconnect, size, vouchedInstaller } from "@crosstalk/client"
import { parseLink } from "@crosstalk/protocol"
import { ago, joinCommands } from "@crosstalk/text"
import { chosenAccount } from "../chosen-account.ts"
import { DIST } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

const ROOMS_WARNING = "A room with no other admin will need `crosstalk room continue`."

export async function follow(terminal: Terminal, url: string): Promise<void> {
  const relay = await reconnect(chosenAccount(terminal.account).home, url)
  await withAccount(terminal, (account) => account.refresh().catch((error: Error) => terminal.explain(error)))
  await terminal.result({ relay }, `This machine now uses ${relay}. Open sessions follow when they next reconnect.`)
}

export function people(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    const everyone = (await account.admin.people()).map((person) => ({
      ...person,
      joinedAt: new Date(person.joinedAt),
      lastSeen: new Date(person.lastSeen),
    }))
    const rows = [
      ["HANDLE", "ROLE", "INVITED BY", "LAST SEEN", "CLIENT"],
      ...everyone.map(({ handle, admin, removed, inviter, lastSeen, client: version }) => [
        handle,
        removed ? "removed" : admin ? "admin" : "member",
        inviter ?? "-",
        ago(lastSeen, account.now()),
        version ?? "-",
      ]),
    ]
    const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0))
    await terminal.result(
      everyone,
      rows
        .map((row) =>
          row
            .map((cell, column) => cell.padEnd(width(column)))
            .join("  ")
            .trimEnd(),
        )
        .join("\n"),
    )
  })
}

export function invite(terminal: Terminal, { replace }: { replace?: string }): Promise<void> {
  return withAccount(terminal, async (account) => {
    const invitation = await account.admin.invite(replace, (handle) =>
      terminal.insist(
        `Remove ${handle} now, so that a new identity can take that handle? It inherits no mail, peers or rooms. ${ROOMS_WARNING}`,
      ),
    )
    const { link, replaces, expiresAt } = invitation
    const what = replaces
      ? `${replaces} is removed, and their peers are told. Whoever runs this becomes the new ${replaces}, and must pair again`
      : "This admits one person, who then pairs by a code or a link"
    const installer = vouchedInstaller(DIST, await account.servedPackage())
    const command = installer ? joinCommands({ ...parseLink(link), link }, installer).posix : `crosstalk join "${link}"`
    await terminal.result(
      { ...invitation, command },
      `${what}. It lasts until ${expiresAt.toISOString().slice(0, 10)}:\n\n  ${command}`,
    )
  })
}

export function makeAdmin(terminal: Terminal, who: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const handle = await account.admin.promote(who, (person) =>
      terminal.insist(`Make ${person} an admin? They can then remove anyone, you included.`),
    )
    await terminal.result(
      { handle },
      `${handle} is now an admin, and should make a recovery phrase with \`crosstalk recovery\`.`,
    )
  })
}

export function remove(terminal: Terminal, who: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const handle = await account.admin.remove(who, (person) =>
      terminal.insist(`Remove ${person} from the relay? This cannot be undone. ${ROOMS_WARNING}`),
    )
    await terminal.result(
      { handle },
      `${handle} is disconnected, their links have ended, and the work that they were given has gone back to its senders. Their own handoffs can still be taken.`,
    )
  })
}

export function backup(terminal: Terminal, file: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const saving = account.admin.backUp(file, (saved) => terminal.progress(`Saving: ${size(saved)}`))
    const bytes = await terminal.during("Saving", saving)
    await terminal.result(
      { path: file, bytes },
      `Saved ${size(bytes)} to ${file}. \`crosstalk relay --restore\` loads it into an empty database.`,
    )
  })
}
