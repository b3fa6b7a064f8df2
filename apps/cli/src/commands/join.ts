import { userInfo } from "node:os"
import { type Client, hasJoined, joinRelay, type Offer, oneLine, termsOf, tryGit, useLink } from "@crosstalk/client"
import { shellWord } from "@crosstalk/client/platform"
import { readSettings, type Settings } from "@crosstalk/client/settings"
import { findClaude, installPlugin } from "@crosstalk/mcp/install"
import { explain, handleFrom, isLoopback, parseLink, parseOrigin } from "@crosstalk/protocol"
import { ownCommand, PACKAGE_ROOT, PLUGIN_FILES } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

interface JoinFlags {
  name?: string
  relay?: string
  install: boolean
}

const PEERS_SEE =
  "Peers see your name, your local time, whether you are online, and each session's name, repository, branch and whether it is busy. They see no prompts, code or files unless you send them."

const PLAIN_HTTP =
  "This relay uses plain http. Messages stay sealed, but anyone on the network between you can see who writes to whom and when, and can drop mail or mark it read. Use a VPN or https on a network that you do not trust."

export async function join(terminal: Terminal, pasted: string[], flags: JoinFlags): Promise<void> {
  const settings = readSettings()
  const link = parseLink(pasted.join(" "))
  if (flags.relay) link.relay = parseOrigin(flags.relay, "--relay")
  const consent = async ({ inviter, room }: Offer): Promise<void> => {
    terminal.aside(PEERS_SEE)
    if (room) terminal.aside(termsOf(room))
    if (inviter)
      await terminal.insist(
        `Pair with ${oneLine(inviter.state.name)} (${inviter.state.handle})${room ? ` and join #${room.name}` : ""}?`,
      )
  }

  let agreed: Offer | undefined
  const newcomer = !hasJoined(settings.home)
  if (newcomer) {
    await joinRelay(settings.home, link, async (offer) => {
      if (link.relay.startsWith("http:") && !isLoopback(link.relay)) terminal.aside(PLAIN_HTTP)
      await consent(offer)
      agreed = offer
      return flags.name ?? (await chooseName(terminal))
    })
  }
  const { handle, relay, peer, room } = await withClient(terminal, async (client: Client) => {
    // A newcomer's first connection also shares their presence key.
    const { room } =
      newcomer && !link.inviter ? { room: undefined } : await useLink(client, link, agreed ? async () => {} : consent)
    return {
      handle: client.handle,
      relay: client.membership.relay,
      peer: link.inviter && client.contacts.handleOf(link.inviter),
      room,
    }
  })

  const plugin = flags.install && (await offerPlugin(terminal, settings))
  const crosstalk = ownCommand(settings.searchPath)
  const lines = [
    `You are ${handle} on ${relay}${peer ? `, and paired with ${peer}` : ""}.${room ? ` You are in ${room}.` : ""}`,
  ]
  if (plugin) lines.push("The Claude Code plugin is installed; sessions that are already open need a restart.")
  else lines.push(`To use it from Claude Code, run: ${crosstalk} install claude`)
  if (peer)
    lines.push(
      `Next, open claude and say "tell ${peer} I have joined", or run: ${crosstalk} send ${peer} "I have joined"`,
    )
  else lines.push(`Next, invite a colleague: ${crosstalk} invite`)
  if (crosstalk !== "crosstalk")
    lines.push(`To have plain \`crosstalk\` on your PATH: npm install -g ${shellWord(PACKAGE_ROOT)}`)
  await terminal.result({ handle, relay, peer, room, plugin }, lines.join("\n"))
}

async function chooseName(terminal: Terminal): Promise<string> {
  const suggestion = (await tryGit(process.cwd(), ["config", "user.name"])) || userInfo().username
  if (!terminal.canAsk) return suggestion
  const problemWith = (name: string): string | undefined =>
    handleFrom(name) ? undefined : explain({ code: "name_needed" })
  return terminal.askFor("Your name, as colleagues know it", suggestion, problemWith)
}

/** The join has succeeded whatever happens here. */
async function offerPlugin(terminal: Terminal, settings: Settings): Promise<boolean> {
  if (!findClaude(settings) || !(await terminal.agrees("Install the crosstalk plugin in Claude Code?"))) return false
  try {
    await installPlugin(settings, PLUGIN_FILES)
    return true
  } catch (error) {
    terminal.aside((error as Error).message)
    return false
  }
}
