/** Passwords in commands, after an option that means something else to other programs. */
import type { Candidate } from "./hit.ts"

const PASSWORD = /["']?(?<value>[^\s"'`,;<\\]{4,200})/.source

const OPTIONS: [command: string, option: RegExp][] = [
  [
    "curl|https?|xh",
    /\s(?:-[a-zA-Z]{0,5}[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?(?<user>[^\s:"']{0,100}):(?!\/\/)/,
  ],
  // An API key as the user, with no password.
  ["curl", /\s(?:-u|--user) (?=["']?[\w-]{20,200}:(?!\w\w))/],
  ["(?:mysql|mariadb)[a-z-]{0,8}", /\s-p/],
  ["mongo(?:sh|dump|restore)?|login", /\s-p ?/],
  ["sshpass", /^ -p ?/],
  ["redis-cli|valkey-cli", /\s-a /],
  ["sqlcmd|bcp", /\s-P ?/],
  ["openssl", /\s-pass(?:in|out|word)? pass:/],
  ["keytool|jarsigner", /\s-(?:store|key)pass /],
  ["IDENTIFIED|identified", /^ (?:WITH \w+ )?(?:BY|by) (?=')/],
  ["PASSWORD|with password", /^ (?=')/],
]
const RULES = OPTIONS.map(([command, option]) => ({
  command: new RegExp(`^(?:${command})$`),
  password: new RegExp(option.source + PASSWORD),
}))

const ANY_COMMAND = new RegExp(`\\b(?:${OPTIONS.map(([command]) => command).join("|")})(?= )`, "g")
const END_OF_COMMAND = /(?<!\\\r?)\n| (?:&&|\|\|?) |; /
const MAX_ARGUMENTS_CHARS = 2000
/** Another option, a variable, a name in a usage line, or a port. */
const NOT_A_PASSWORD = /^[-$]|^[A-Z_]+$|^\d{1,5}(?::\d+)?$/

/** A command's arguments end where that command is next named, so each rule reads the text at most once. */
export function commandCandidates(text: string): Candidate[] {
  const named = Array.from(text.matchAll(ANY_COMMAND), ({ 0: name, index }) => ({ name, index })).reverse()
  const candidates: Candidate[] = []
  for (const { command, password } of RULES) {
    let next = text.length
    for (const { name, index } of named) {
      if (!command.test(name)) continue
      const start = index + name.length
      const rest = text.slice(start, Math.min(next, start + MAX_ARGUMENTS_CHARS))
      next = index
      const found = password.exec(rest)
      if (!found || END_OF_COMMAND.test(rest.slice(0, found.index + 1))) continue
      const { user, value = "" } = found.groups ?? {}
      if (value !== user && !NOT_A_PASSWORD.test(value)) candidates.push({ index: start + found.index + 1, value })
    }
  }
  return candidates
}
