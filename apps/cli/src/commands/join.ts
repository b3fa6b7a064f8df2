import { joinByLink, suggestedName } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import { readSettings, type Settings } from "@crosstalk/client/settings"
import { HOST_NAMES, INSTALLERS } from "@crosstalk/mcp/plugins"
import { handleFrom, parseLink, parseRelayUrl, Refused } from "@crosstalk/protocol"
import { explain, handleTerms, joiningTerms, showJoined } from "@crosstalk/text"
import { accounts, howToUse, optionFor } from "../chosen-account.ts"
import { ownCommand, PACKAGE_ROOT } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccountIn } from "../with-account.ts"
import { type Installed, installIn, showInstalled } from "./plugin.ts"

interface JoinFlags {
  name?: string
  relay?: string
  install: boolean
}

export async function join(terminal: Terminal, pasted: string[], flags: JoinFlags): Promise<void> {
  // This overwrites the arguments in the process list, where other users could read the link while a question waits.
  process.title = "crosstalk join"
  const settings = readSettings()
  const link = parseLink(pasted.join(" "))
  if (flags.relay) link.relay = parseRelayUrl(flags.relay, "--relay")
  const chosen = accounts.toJoin(link.relay, terminal.account)
  const suggestion = await suggestedName(process.cwd())
  const name = flags.name ?? (terminal.canAsk ? undefined : suggestion)
  const joined = await joinByLink(chosen.home, link, {
    async consent(offer) {
      const { terms, question } = joiningTerms(offer, name)
      for (const term of terms) terminal.aside(term)
      if (question) await terminal.insist(question)
    },
    name: async (fixedHandle) => name ?? chooseName(terminal, suggestion, fixedHandle),
    withAccount: (work) => withAccountIn(chosen, terminal, work),
  })
  const { peer } = joined

  const hosts = flags.install ? await offerPlugins(terminal, settings) : []
  const [first] = hosts
  const crosstalk = ownCommand(settings.searchPath)
  const lines = [showJoined(joined), ...howToUse(chosen)]
  lines.push(...(first ? showInstalled(hosts) : [`To use it from your coding agent, run: ${crosstalk} install`]))
  const as = optionFor(chosen)
  const inAgent = first ? `open ${first.host} and say "tell ${peer} I have joined", or ` : ""
  if (peer) lines.push(`Next, ${inAgent}run: ${crosstalk}${as} send ${peer} "I have joined"`)
  else lines.push(`Next, invite a colleague: ${crosstalk}${as} invite`)
  if (crosstalk !== "crosstalk")
    lines.push(`To have plain \`crosstalk\` on your PATH: npm install -g ${shellWord(PACKAGE_ROOT)}`)
  await terminal.result({ ...joined, account: chosen.name, plugin: !!first, hosts }, lines.join("\n"))
}

async function chooseName(terminal: Terminal, suggestion: string, fixedHandle: string | undefined): Promise<string> {
  const problemWith = (name: string): string | undefined =>
    handleFrom(name) ? undefined : explain(new Refused({ code: "name_needed" }))
  const shown = fixedHandle ?? handleFrom(suggestion)
  const name = await terminal.askFor(
    `Your name, as colleagues know it${shown ? ` (handle: ${shown})` : ""}`,
    suggestion,
    problemWith,
  )
  const handle = fixedHandle ?? handleFrom(name) ?? ""
  if (handle === shown || (await terminal.agrees(`${handleTerms(handle)} Keep it?`))) return name
  return chooseName(terminal, suggestion, fixedHandle)
}

/** The join has succeeded whatever happens here. */
async function offerPlugins(terminal: Terminal, settings: Settings): Promise<Installed[]> {
  const hosts: Installed[] = []
  for (const installer of INSTALLERS.filter((each) => each.isFound(settings))) {
    if (!(await terminal.agrees(`Install the crosstalk plugin in ${HOST_NAMES[installer.id]}?`))) continue
    await installIn(terminal, installer, settings).then(
      (installed) => hosts.push(installed),
      (error) => terminal.explain(error),
    )
  }
  return hosts
}
