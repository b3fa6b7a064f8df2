import { plural } from "@crosstalk/client"
import { headingOf } from "@crosstalk/text"
import { accounts } from "../chosen-account.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export function list(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    const devices = await account.devices.list()
    const makers = await account.devices.phraseMakers()
    await terminal.result(
      devices,
      devices.map(({ name, current }) => (current ? `${name} (this one)` : name)).join("\n"),
    )
    terminal.aside(
      makers.length > 0
        ? `Your recovery phrase was made on ${makers.join(", and another on ")}.`
        : "You have no recovery phrase. `crosstalk recovery` makes one.",
    )
  })
}

export function remove(terminal: Terminal, typed: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const name = await account.devices.remove(typed, (device) => terminal.insist(`Remove the device ${device}?`))
    await terminal.result({ name }, `${name} is disconnected, its links have ended, and no new mail is sealed to it.`)
    if ((await account.devices.phraseMakers()).includes(name))
      terminal.aside(
        `Your recovery phrase was made on ${name}, and still works. If someone else could have it, run: crosstalk recovery`,
      )
  })
}

export function retire(terminal: Terminal, { purge = false }: { purge?: boolean }): Promise<void> {
  return withAccount(terminal, async (account) => {
    const left = await account.devices.leave(purge, async ({ last, unsent, unread, open }) => {
      if (accounts.all().length > 1) terminal.aside(`This is only for ${account.handle} on ${account.relay}.`)
      if (unsent > 0)
        terminal.aside(
          `${plural(unsent, "message")} from this machine never reached the relay; \`crosstalk sent\` lists them.`,
        )
      if (last && unread > 0) terminal.aside(`${plural(unread, "unread message")} would be refused.`)
      if (open.length > 0)
        terminal.aside(
          [
            `Open work, which ${last ? "would be withdrawn or declined, except that your own handoffs stay takeable" : "stays open"}:`,
            ...open.map(headingOf),
          ].join("\n"),
        )
      await terminal.insist(
        last
          ? "This is your last device. Leave the relay for good, with all your pairings and rooms, and any recovery phrase?"
          : "Retire this device?",
      )
    })
    const files = left.kept ? `Its files are kept in ${left.kept}.` : "Its files are deleted."
    await terminal.result(left, `${left.last ? "You have left the relay." : "This device is retired."} ${files}`)
  })
}
