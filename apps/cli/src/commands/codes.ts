import { type Code, linkThisDevice, offerDeviceLink, offerPairing, pairByCode } from "@crosstalk/client/codes"
import { readSettings } from "@crosstalk/client/settings"
import { badInput, parseOrigin } from "@crosstalk/protocol"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

export function pair(terminal: Terminal, typed: string[]): Promise<void> {
  return withClient(terminal, async (client) => {
    const show = showing(terminal, (code) => `Say it to your colleague, who runs: crosstalk pair ${code}`)
    const handle = await (typed.length > 0 ? pairByCode(client, typed.join(" ")) : offerPairing(client, show))
    await terminal.result({ handle }, `You are paired with ${handle}.`)
  })
}

export async function linkDevice(
  terminal: Terminal,
  typed: string[],
  flags: { relay?: string; name?: string },
): Promise<void> {
  if (typed.length === 0) {
    return withClient(terminal, async (client) => {
      const show = showing(
        terminal,
        (code) =>
          `Whoever has this code becomes you. On your other machine, run: crosstalk device link ${code} --relay ${client.membership.relay}`,
      )
      const name = await offerDeviceLink(client, show)
      await terminal.result({ name }, `Linked ${name}.`)
    })
  }
  if (!flags.relay)
    throw badInput("Add --relay with the relay's address, which your other machine printed beside the code.")
  await linkThisDevice(readSettings().home, parseOrigin(flags.relay, "--relay"), typed.join(" "), flags.name)
  return withClient(terminal, async (client) => {
    await client.connection.connect()
    await terminal.result(
      { handle: client.handle },
      `This machine is now ${client.handle}'s too. For Claude Code, run: crosstalk install claude`,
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
