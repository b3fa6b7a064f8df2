import type { Account } from "@crosstalk/client"
import { parsePhrase, recover } from "@crosstalk/client/recovery"
import { parseRelayUrl } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"
import { requireOwnTerminal } from "../calling-session.ts"
import { accounts, chosenAccount, howToUse, optionFor } from "../chosen-account.ts"
import { phraseFromStandardInput } from "../standard-input.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount, withAccountIn } from "../with-account.ts"

export async function makePhrase(terminal: Terminal): Promise<void> {
  requireOwnTerminal("the phrase")
  return withAccount(terminal, async (account) => {
    const replaces = (await account.devices.phraseMakers()).length > 0
    await terminal.insist(
      `Show a new recovery phrase on this screen? Whoever has it can become you.${replaces ? " Your earlier phrase ends." : ""}`,
    )
    const phrase = await account.devices.makePhrase()
    await terminal.result({ phrase, relay: account.relay }, phrase)
    terminal.aside(
      `Write it down, and keep it away from this machine. It is not shown again. On a new machine, run: crosstalk recover --relay ${account.relay}${optionFor(chosenAccount(terminal.account))}`,
    )
  })
}

export async function recoverHere(terminal: Terminal, flags: { relay: string; name?: string }): Promise<void> {
  const relay = parseRelayUrl(flags.relay, "--relay")
  const chosen = accounts.toLink(relay, terminal.account)
  await recover(chosen.home, relay, () => askPhrase(terminal), flags.name)
  return withAccountIn(chosen, terminal, async (account) => {
    const { removed, others } = await offerRemovals(terminal, account)
    const crosstalk = `crosstalk${optionFor(chosen)}`
    const lines = [
      `You are ${account.handle} again, with your peers, rooms and mail. Your phrase still works.`,
      `If it could be found on a lost machine, replace it: ${crosstalk} recovery`,
      ...removed.map((name) => `${name} is shut out.`),
      ...others.map((name) => `If ${name} is lost, shut it out: ${crosstalk} device remove ${name}`),
      `Each machine has its own plugin and trust: crosstalk install, then ${crosstalk} trust HANDLE`,
      ...howToUse(chosen),
    ]
    await terminal.result({ handle: account.handle, removed, others }, lines.join("\n"))
  })
}

async function askPhrase(terminal: Terminal): Promise<string> {
  if (!terminal.interactive) return parsePhrase(await phraseFromStandardInput())
  const problemWith = (typed: string): string | undefined => {
    try {
      parsePhrase(typed)
    } catch (error) {
      return explain(error)
    }
  }
  return parsePhrase(await terminal.askFor("Your recovery phrase", "", problemWith))
}

/** Only a human knows which machine is lost, so `--yes` removes none. */
async function offerRemovals(terminal: Terminal, account: Account): Promise<{ removed: string[]; others: string[] }> {
  const outcome = { removed: [] as string[], others: [] as string[] }
  for (const { name } of (await account.devices.list()).filter(({ current }) => !current)) {
    const lost = terminal.canAsk && (await terminal.humanAgrees(`Is ${name} lost? It would be shut out for good.`))
    if (lost) await account.devices.remove(name, async () => {})
    outcome[lost ? "removed" : "others"].push(name)
  }
  return outcome
}
