import { readSettings, type Settings } from "@crosstalk/client/settings"
import { HOST_NAMES, INSTALLERS, type Installer } from "@crosstalk/mcp/plugins"
import { failure } from "@crosstalk/protocol"
import { accounts } from "../chosen-account.ts"
import { PLUGIN_FILES } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"

export interface Installed {
  host: Installer["id"]
  folder: string
  note?: string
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
  const hosts = await withEach(terminal, chosen, (installer) => installIn(terminal, installer, settings))
  const next = accounts.all().length > 0 ? [] : ["Next, get an invitation link and run `crosstalk join LINK`."]
  await terminal.result(
    { installed: true, folder: hosts[0]?.folder, hosts },
    [...showInstalled(hosts), ...next].join("\n"),
  )
}

export async function uninstall(terminal: Terminal, host: string | undefined): Promise<void> {
  const settings = readSettings()
  const chosen = INSTALLERS.filter((each) => (host ? each.id === host : each.isInstalled(settings)))
  const hosts = await withEach(terminal, chosen, (installer) => installer.uninstall(settings).then(() => installer.id))
  const done =
    hosts.length > 0
      ? `The plugin is removed from ${named(hosts)}; restart any open session.`
      : "No plugin is installed."
  await terminal.result({ installed: false, hosts }, `${done} Your identity is still in ${settings.home}.`)
}

export async function installIn(
  terminal: Terminal,
  { id, install }: Installer,
  settings: Settings,
): Promise<Installed> {
  const installing = install(settings, PLUGIN_FILES, (question) => terminal.agrees(question))
  return { host: id, ...(await terminal.during(`Installing the plugin in ${HOST_NAMES[id]}`, installing)) }
}

export function showInstalled(hosts: Installed[]): string[] {
  return [
    `The plugin is installed in ${named(hosts.map(({ host }) => host))}; sessions that are already open need a restart.`,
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
