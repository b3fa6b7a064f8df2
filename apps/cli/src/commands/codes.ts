import { type Code, linkThisDevice } from "@crosstalk/client/codes"
import { badInput, parseRelayUrl } from "@crosstalk/protocol"
import { accounts, chosenAccount, howToUse, optionFor } from "../chosen-account.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount, withAccountIn } from "../with-account.ts"

export function pair(terminal: Terminal, typed: string[]): Promise<void> {
  return withAccount(terminal, async (account) => {
    const show = showing(terminal, (code) => `Say it to your colleague, who runs: crosstalk pair ${code}`)
    const handle = await (typed.length > 0 ? account.peers.pair(typed.join(" ")) : account.peers.offerPairing(show))
    await terminal.result({ handle }, `You are paired with ${handle}.`)
  })
}

export async function linkDevice(
  terminal: Terminal,
  typed: string[],
  flags: { relay?: string; name?: string },
): Promise<void> {
  if (typed.length === 0) {
    return withAccount(terminal, async (account) => {
      const show = showing(
        terminal,
        (code) =>
          `Whoever has this code becomes you. On your other machine, run: crosstalk device link ${code} --relay ${account.relay}${optionFor(chosenAccount(terminal.account))}`,
      )
      const name = await account.devices.offerLink(show)
      await terminal.result({ name }, `Linked ${name}.`)
    })
  }
  if (!flags.relay)
    throw badInput("Add --relay with the relay's address, which your other machine printed beside the code.")
  const relay = parseRelayUrl(flags.relay, "--relay")
  const chosen = accounts.toLink(relay, terminal.account)
  await linkThisDevice(chosen.home, relay, typed.join(" "), flags.name)
  return withAccountIn(chosen, terminal, async (account) => {
    await account.refresh()
    await terminal.result(
      { handle: account.handle },
      [
        `This machine is now ${account.handle}'s too. For your agents, run: crosstalk install`,
        ...howToUse(chosen),
      ].join("\n"),
    )
  })
}

/** The code is the first line of output; with `--json`, of standard error, since the one JSON value is the result. */
function showing(terminal: Terminal, instruction: (code: string) => string): (code: Code) => Promise<void> {
  return async ({ slot, words }) => {
    const code = `${slot}-${words}`
    if (terminal.json) terminal.aside(code)
    else await terminal.write(`${code}\n`)
    terminal.aside(`${instruction(code)}\nWaiting. It lasts ten minutes and allows one attempt.`)
    terminal.progress("Waiting for the code to be typed; Ctrl-C stops")
  }
}
