import { type Account, type AccountFolder, harmless } from "@crosstalk/client"
import { requireWritable } from "@crosstalk/client/disk"
import { checkNode, checkPermissions, type Finding, failed, ok } from "@crosstalk/client/doctor"
import { homePath } from "@crosstalk/client/home"
import { readSettings, type Settings } from "@crosstalk/client/settings"
import { checkHooks, checkPlugin, checkWake, claudeConfigOf, marketplaceFolder } from "@crosstalk/mcp/doctor"
import { otherHomeOf } from "@crosstalk/mcp/other-home"
import { HOST_NAMES, INSTALLERS } from "@crosstalk/mcp/plugins"
import { SECOND_MS } from "@crosstalk/protocol"
import { relaySettings } from "@crosstalk/relay/settings"
import { errorFields } from "@crosstalk/text/explain"
import { freshFence } from "@crosstalk/text/fence"
import { accounts, coveredAccounts } from "../chosen-account.ts"
import { PACKAGE_ROOT } from "../package-paths.ts"
import { sandboxFix } from "../sandbox.ts"
import type { Terminal } from "../terminal.ts"

type Check = [part: string, run: () => Finding | Promise<Finding>]

/** Checks that depend on each other: one runs only if those before it passed. */
interface Series {
  account?: AccountFolder
  checks: Iterable<Check> | AsyncIterable<Check>
}

const MARKS = { ok: "ok", unproved: "--", failed: "FAIL" }

export async function doctor(terminal: Terminal, { timeout = 15 }: { timeout?: number }): Promise<void> {
  const settings = readSettings()
  const checks: ({ part: string; account?: string } & Finding)[] = []
  let fix: string | undefined
  const covered = coveredAccounts(terminal.account)
  for (const stage of stages(terminal, settings, covered, timeout * SECOND_MS)) {
    for (const series of stage) {
      const account = covered.length > 1 ? series.account?.name : undefined
      for await (const [part, run] of series.checks) {
        const finding = await terminal.during(`Checking: ${part}`, (async () => run())().catch(failedBy))
        checks.push({ part, account, ...finding })
        const detail = harmless(account ? `${account}: ${finding.detail}` : finding.detail)
        if (!terminal.json) await terminal.write(`${MARKS[finding.status].padEnd(6)}${part.padEnd(13)}${detail}\n`)
        if (finding.status !== "failed") continue
        fix ??= finding.fix
        process.exitCode = 1
        break
      }
    }
    if (fix) break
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
    `Failures in the background are logged in ${[...new Set([log, ...covered.map(({ home }) => homePath(home, "log"))])].join(" and ")}`,
  ]
  await terminal.result({ ok: !fix, checks, fix, folders, log }, lines.join("\n"))
}

/** A stage runs only if all earlier ones passed. Within one, an account that fails does not stop the others. */
function stages(terminal: Terminal, settings: Settings, covered: AccountFolder[], patienceMs: number): Series[][] {
  const open = (account: AccountFolder): Account =>
    accounts.open(account, { folder: settings.folder }).on("news", (news) => terminal.news(news))
  const wake = (chosen: AccountFolder): Promise<Finding> => {
    const account = open(chosen)
    return checkWake(account, patienceMs).finally(() => account.close())
  }
  const hasChoice = covered.some((account) => accounts.otherAccountAt(account, settings.folder))
  return [
    [{ checks: [["node", checkNode]] }],
    covered.map((account) => ({ account, checks: accountChecks(account.home, () => open(account)) })),
    hasChoice ? [{ checks: [["repository", () => ok(`it is on ${accounts.at(settings.folder).name}`)]] }] : [],
    [{ checks: hostChecks(settings) }],
    covered.map((account) => ({ account, checks: [["wake", () => wake(account)]] })),
  ]
}

async function* accountChecks(home: string, open: () => Account): AsyncGenerator<Check> {
  yield ["keys", () => ok(`you are ${open().handle}`)]
  yield ["permissions", () => checkPermissions(home)]
  yield ["disk", () => checkDisk(home)]
  const account = open()
  try {
    const link = account.checkConnection()
    yield ["proxy", () => link.proxy()]
    yield ["tls", () => link.tls()]
    yield ["relay", () => link.relay()]
    yield ["logs", () => link.logs()]
    yield ["clock", () => link.clock()]
  } finally {
    await account.close()
  }
}

function* hostChecks(settings: Settings): Generator<Check> {
  for (const { id, isFound } of INSTALLERS) {
    const other = isFound(settings) && otherHomeOf(id, settings)
    const fix = `Use that home, by setting CROSSTALK_HOME, or move the plugin here with \`crosstalk install ${id}\`.`
    if (other) yield ["plugin", () => failed(`${HOST_NAMES[id]} uses another home, ${other}.`, fix)]
  }
  const installed = INSTALLERS.filter((each) => each.isInstalled(settings)).map(({ id }) => id)
  // Someone who has chosen other hosts needs no plugin in Claude Code.
  if (installed.length === 0 || installed.includes("claude")) {
    yield ["plugin", () => checkPlugin(settings)]
    yield ["hooks", () => checkHooks(settings)]
  }
  for (const { id, check, isFound } of INSTALLERS)
    if (check && (installed.includes(id) || isFound(settings))) yield [id, () => check(settings)]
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
    sandboxFix(code) ?? next ?? "Ask the relay's operator, or join again with a new link and `--as ACCOUNT`.",
  )
}
