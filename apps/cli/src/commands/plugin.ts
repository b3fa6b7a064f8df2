import { readSettings, type Settings } from "@crosstalk/client/settings"
import { otherHomeOf } from "@crosstalk/mcp/other-home"
import { HOST_NAMES, INSTALLERS, type Installer } from "@crosstalk/mcp/plugins"
import { failure } from "@crosstalk/protocol"
import { accounts } from "../chosen-account.ts"
import { PLUGIN_FILES } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"

export interface Installed {
  host: Installer["id"]
  folder: string
  note?: string
  /** The home that the host's sessions used until now, if that was another. */
  movedFrom?: string
}

export async function install(terminal: Terminal, host: string | undefined): Promise<void> {
  const settings = readSettings()
  const chosen = INSTALLERS.filter((each) => (host ? each.id === host : each.isFound(settings)))
  if (chosen.length === 0) {
    const commands = INSTALLERS.map(({ id }) => id).join(", ")
    throw failure(
      "program_failed",
      `No agent was found on your PATH (${commands}). Any other can run \`crosstalk mcp\`.`,
    )
  }
  const hosts = await withEach(terminal, chosen, (installer) => installIn(terminal, installer, settings, true))
  const next = accounts.all().length > 0 ? [] : ["Next, get an invitation link and run `crosstalk join LINK`."]
  await terminal.result(
    { installed: true, folder: hosts[0]?.folder, hosts },
    [...showInstalled(hosts), ...next].join("\n"),
  )
}

export async function uninstall(terminal: Terminal, host: string | undefined): Promise<void> {
  const settings = readSettings()
  const chosen = INSTALLERS.filter((each) => (host ? each.id === host : each.isInstalled(settings)))
  const hosts = await withEach(terminal, chosen, async ({ id, uninstall }) => {
    const other = otherHomeOf(id, settings)
    if (other)
      await terminal.insist(`The plugin in ${HOST_NAMES[id]} was installed from another home, ${other}. Remove it?`)
    await uninstall({ ...settings, home: other ?? settings.home })
    return id
  })
  const done =
    hosts.length > 0
      ? `The plugin is removed from ${named(hosts)}; restart any open session.`
      : "No plugin is installed."
  await terminal.result({ installed: false, hosts }, `${done} Your identity is still in ${settings.home}.`)
}

/** `--yes` takes the plugin from another home only if installing is what was `askedFor`, which it is not in a join. */
export async function installIn(
  terminal: Terminal,
  { id, isFound, install, uninstall }: Installer,
  settings: Settings,
  askedFor = false,
): Promise<Installed> {
  const movedFrom = isFound(settings) ? otherHomeOf(id, settings) : undefined
  if (movedFrom) {
    terminal.aside(takeoverWarning(id, movedFrom))
    const question = `Move every ${HOST_NAMES[id]} session, in every repository, to ${settings.home}?`
    if (askedFor) await terminal.insist(question)
    else if (!(await terminal.humanAgrees(question)))
      throw failure("not_agreed", `It was left as it is. \`crosstalk install ${id}\` moves it.`)
    // Only that home knows what it changed in the host's settings, and Codex takes no second source for one plugin.
    await uninstall({ ...settings, home: movedFrom })
  }
  const installing = install(settings, PLUGIN_FILES, (question) => terminal.agrees(question))
  return { host: id, movedFrom, ...(await terminal.during(`Installing the plugin in ${HOST_NAMES[id]}`, installing)) }
}

function takeoverWarning(host: Installer["id"], other: string): string {
  return `The plugin in ${HOST_NAMES[host]} belongs to another home, ${other}. If it moves to this one, this home's relay sees the names of all your repositories and branches. To be on both relays, join from that home with \`crosstalk join LINK --as ACCOUNT\`.`
}

export function showInstalled(hosts: Installed[]): string[] {
  return [
    `The plugin is installed in ${named(hosts.map(({ host }) => host))}; sessions that are already open need a restart.`,
    ...hosts.flatMap(({ host, movedFrom }) => (movedFrom ? `${HOST_NAMES[host]} no longer uses ${movedFrom}.` : [])),
    ...hosts.flatMap(({ note }) => note ?? []),
  ]
}

/** One host's failure fails the command, and does not stop the others. */
async function withEach<Result>(
  terminal: Terminal,
  installers: Installer[],
  work: (installer: Installer) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  const errors: unknown[] = []
  for (const installer of installers)
    await work(installer).then(
      (result) => results.push(result),
      (error) => errors.push(error),
    )
  const thrown = results.length === 0 ? errors.pop() : undefined
  for (const error of errors) {
    terminal.explain(error)
    process.exitCode = 1
  }
  if (thrown) throw thrown
  return results
}

function named(hosts: Installer["id"][]): string {
  return new Intl.ListFormat("en-GB").format(hosts.map((id) => HOST_NAMES[id]))
}
