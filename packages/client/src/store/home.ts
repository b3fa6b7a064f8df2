/** Every path in the home folder. It loads nothing heavy: hooks and the status line import it. */
import { join, sep } from "node:path"

/** The files of an identity, which are retired with it. Once `identity` is gone, the home is free for a new one. */
const OF_IDENTITY = {
  identity: "identity.json",
  keys: "keys.json",
  attention: "attention.json",
  people: "people",
  rooms: "rooms",
  sessionNames: "session-names",
  outbox: "outbox",
  sent: "sent",
  refused: "refused",
  rulings: "rulings",
  unsendings: "unsendings.json",
  read: "read",
  needsUpgrade: "needs-upgrade.json",
  readWhileAway: "read-while-away",
  answeredWhileAway: "answered-while-away",
  trusted: "trusted",
  notices: "notices",
  codes: "codes",
  registrations: "registrations",
  taken: "taken",
  history: "history",
  drafts: "drafts.json",
  inbox: "inbox.json",
  footprintsExplained: "footprints-explained.json",
  checkouts: "checkouts",
  gitAnswers: "git-answers",
  toForget: "to-forget",
  accountName: "account-name",
}

/** One for each host, with the builds of its plugin. */
const OF_PLUGINS = {
  claudePlugin: "claude-plugin",
  codexPlugin: "codex-plugin",
  opencodePlugin: "opencode-plugin",
  copilotPlugin: "copilot-plugin",
  geminiPlugin: "gemini-plugin",
}

export const PLUGIN_FOLDERS = Object.keys(OF_PLUGINS) as (keyof typeof OF_PLUGINS)[]

const OF_MACHINE = {
  ...OF_PLUGINS,
  accounts: "accounts",
  bindings: "bindings.json",
  codeCache: "code-cache",
  notify: "notify",
  statusLine: "status-line",
  wakeTrace: "wake-trace",
  run: "run",
  log: "client.log",
  olderLog: "client.log.1",
  pruned: "pruned",
  upgradeTold: "upgrade-told.json",
  outboxLock: "outbox.lock",
}

const NAMES = { ...OF_IDENTITY, ...OF_MACHINE }

/** Each tool call needs a dozen of these, and `join` would normalise the home for each. */
export function homePath(home: string, what: keyof typeof NAMES): string {
  return home + sep + NAMES[what]
}

export function isHomeEntry(name: string): boolean {
  return Object.values(NAMES).includes(name)
}

/** By name, since a home can be a folder that holds other things. */
export function identityPaths(home: string): string[] {
  return Object.values(OF_IDENTITY).map((name) => join(home, name))
}

export function retiredPath(home: string, at: number): string {
  return join(home, `retired-${at}`)
}
