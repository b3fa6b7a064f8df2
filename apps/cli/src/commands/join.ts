import { joinByLink, suggestedName } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import { readSettings, type Settings } from "@crosstalk/client/settings"
import { findClaude, installPlugin } from "@crosstalk/mcp/install"
import { handleFrom, parseLink, parseRelayUrl, Refused } from "@crosstalk/protocol"
import { explain, joiningTerms, showJoined } from "@crosstalk/text"
import { ownCommand, PACKAGE_ROOT, PLUGIN_FILES } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

interface JoinFlags {
  name?: string
  relay?: string
  install: boolean
}

export async function join(terminal: Terminal, pasted: string[], flags: JoinFlags): Promise<void> {
  const settings = readSettings()
  const link = parseLink(pasted.join(" "))
  if (flags.relay) link.relay = parseRelayUrl(flags.relay, "--relay")
  const joined = await joinByLink(settings.home, link, {
    async consent(offer) {
      const { terms, question } = joiningTerms(offer)
      for (const term of terms) terminal.aside(term)
      if (question) await terminal.insist(question)
    },
    name: async () => flags.name ?? chooseName(terminal),
    withAccount: (work) => withAccount(terminal, work),
  })
  const { peer } = joined

  const plugin = flags.install && (await offerPlugin(terminal, settings))
  const crosstalk = ownCommand(settings.searchPath)
  const lines = [showJoined(joined)]
  if (plugin) lines.push("The Claude Code plugin is installed; sessions that are already open need a restart.")
  else lines.push(`To use it from Claude Code, run: ${crosstalk} install claude`)
  const inClaude = plugin ? `open claude and say "tell ${peer} I have joined", or ` : ""
  if (peer) lines.push(`Next, ${inClaude}run: ${crosstalk} send ${peer} "I have joined"`)
  else lines.push(`Next, invite a colleague: ${crosstalk} invite`)
  if (crosstalk !== "crosstalk")
    lines.push(`To have plain \`crosstalk\` on your PATH: npm install -g ${shellWord(PACKAGE_ROOT)}`)
  await terminal.result({ ...joined, plugin }, lines.join("\n"))
}

async function chooseName(terminal: Terminal): Promise<string> {
  const suggestion = await suggestedName(process.cwd())
  if (!terminal.canAsk) return suggestion
  const problemWith = (name: string): string | undefined =>
    handleFrom(name) ? undefined : explain(new Refused({ code: "name_needed" }))
  return terminal.askFor("Your name, as colleagues know it", suggestion, problemWith)
}

/** The join has succeeded whatever happens here. */
async function offerPlugin(terminal: Terminal, settings: Settings): Promise<boolean> {
  if (!findClaude(settings) || !(await terminal.agrees("Install the crosstalk plugin in Claude Code?"))) return false
  try {
    await terminal.during("Installing the plugin", installPlugin(settings, PLUGIN_FILES))
    return true
  } catch (error) {
    terminal.explain(error)
    return false
  }
}
