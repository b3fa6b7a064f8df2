import { Account, harmless } from "@crosstalk/client"
import { requireWritable } from "@crosstalk/client/disk"
import { checkNode, checkPermissions, type Finding, failed, ok } from "@crosstalk/client/doctor"
import { homePath } from "@crosstalk/client/home"
import { readSettings, type Settings } from "@crosstalk/client/settings"
import { checkHooks, checkPlugin, checkWake, claudeConfigOf, marketplaceFolder } from "@crosstalk/mcp/doctor"
import { INSTALLERS } from "@crosstalk/mcp/plugins"
import { SECOND_MS } from "@crosstalk/protocol"
import { relaySettings } from "@crosstalk/relay"
import { errorFields } from "@crosstalk/text/explain"
import { freshFence } from "@crosstalk/text/fence"
import { PACKAGE_ROOT } from "../package-paths.ts"
import { sandboxFix } from "../sandbox.ts"
import type { Terminal } from "../terminal.ts"

type Check = [part: string, run: () => Finding | Promise<Finding>]

const MARKS = { ok: "ok", unproved: "--", failed: "FAIL" }

export async function doctor(terminal: Terminal, { timeout = 15 }: { timeout?: number }): Promise<void> {
  const settings = readSettings()
  const checks: ({ part: string } & Finding)[] = []
  let fix: string | undefined
  for await (const [part, run] of parts(terminal, settings, timeout * SECOND_MS)) {
    const finding = await terminal.during(`Checking: ${part}`, (async () => run())().catch(failedBy))
    checks.push({ part, ...finding })
    if (!terminal.json)
      await terminal.write(`${MARKS[finding.status].padEnd(6)}${part.padEnd(13)}${harmless(finding.detail)}\n`)
    if (finding.status !== "failed") continue
    fix = finding.fix
    process.exitCode = 1
    break
  }
  const folders = {
    home: settings.home,
    plugin: marketplaceFolder(settings),
    claude: claudeConfigOf(settings),
    relay: relaySettings({}).dataDir,
    package: PACKAGE_ROOT,
  }
  const log = homePath(settings.home, "log")
  const lines = [
    ...(fix ? ["", `Fix: ${harmless(fix)}`] : []),
    "",
    "Folders:",
    `  keys and unsent mail    ${folders.home}`,
    `  plugin                  ${folders.plugin}`,
    `  Claude Code's settings  ${folders.claude}`,
    `  a relay run here        ${folders.relay}`,
    `  this program            ${folders.package}`,
    "",
    `Failures in the background are logged in ${log}`,
  ]
  await terminal.result({ ok: !fix, checks, fix, folders, log }, lines.join("\n"))
}

/** The checks, in order. Each runs only if all earlier ones passed. */
async function* parts(terminal: Terminal, settings: Settings, patienceMs: number): AsyncGenerator<Check> {
  const { home, folder } = settings
  const open = (): Account => Account.open({ home, folder })
  yield ["node", checkNode]
  yield ["keys", () => ok(`you are ${open().handle}`)]
  yield ["permissions", () => checkPermissions(home)]
  yield ["disk", () => checkDisk(home)]
  const account = open().on("news", (news) => terminal.news(news))
  try {
    const link = account.checkConnection()
    yield ["proxy", () => link.proxy()]
    yield ["tls", () => link.tls()]
    yield ["relay", () => link.relay()]
    yield ["logs", () => link.logs()]
    yield ["clock", () => link.clock()]
    const installed = INSTALLERS.filter((each) => each.isInstalled(settings)).map(({ id }) => id)
    // Someone who has chosen other hosts needs no plugin in Claude Code.
    if (installed.length === 0 || installed.includes("claude")) {
      yield ["plugin", () => checkPlugin(settings)]
      yield ["hooks", () => checkHooks(settings)]
    }
    for (const { id, check, isFound } of INSTALLERS)
      if (check && (installed.includes(id) || isFound(settings))) yield [id, () => check(settings)]
    yield ["wake", () => checkWake(account, patienceMs)]
  } finally {
    await account.close()
  }
}

function checkDisk(home: string): Finding {
  requireWritable(home)
  return ok("the home folder can be written")
}

/** A refusal gives its cause in one sentence, and then the next step. */
function failedBy(error: unknown): Finding {
  const { code, message } = errorFields(error, freshFence())
  const [, cause = message, next] = /^(.*?\.) ([A-Z].*)$/s.exec(message) ?? []
  return failed(
    cause,
    sandboxFix(code) ?? next ?? "Ask the relay's operator, or join again with a new link and another CROSSTALK_HOME.",
  )
}
