/** Whether a whole line only reads. Any syntax that is not named here is refused. */
import { parse, type Redirection, type SyntaxNode } from "unbash"
import { commandOnlyReads } from "./readers.ts"
import { tooLargeToParse, type Word, wordOf } from "./words.ts"

/** Plain text to bash, but not to every shell: control characters, PowerShell's curly quotes, and zsh's `$=x`. */
const AMBIGUOUS = /[^\P{Cc}\t\n]|[\u2018-\u201e]|\$[=~^+]\w/u

export function lineOnlyReads(line: string): boolean {
  if (tooLargeToParse(line) || AMBIGUOUS.test(line)) return false
  return [...new Set([line, withoutEscapes(line)])].every((reading) => onlyReads(parse(reading)))
}

/**
 * The line as PowerShell splits it. A backslash escapes nothing there, so `echo \; rm x` is two commands. Where what
 * follows starts with a dash it names no program, which leaves `find \( -name …` and most continued lines.
 */
function withoutEscapes(line: string): string {
  return line
    .replace(/ \\(\((?= +-)|\)|\n(?=[ \t]*[-|&]))/g, " ")
    .replace(/\\+(.?)/gs, (escaped, next: string) => (/[;&|()<>{}$`"'#\s]/.test(next) ? `_${next}` : escaped))
}

function onlyReads(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Script":
      return !node.errors?.length && node.commands.length > 0 && node.commands.every(onlyReads)
    case "Statement":
      return !node.background && onlyReads(node.command)
    case "AndOr":
    case "Pipeline":
    case "CompoundList":
      return node.commands.every(onlyReads)
    case "Subshell":
      return onlyReads(node.body)
    case "Redirected":
      return node.redirects.every(writesNothing) && onlyReads(node.command)
    case "Command": {
      if (!node.name || node.prefix.length > 0) return false
      const words = [node.name, ...node.args].map(wordOf)
      return node.redirects.every(writesNothing) && words.every(isSafeOnWindows) && commandOnlyReads(words)
    }
    default:
      return false
  }
}

function writesNothing(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || !redirect.target || redirect.descriptor?.type === "FileDescriptorVariable")
    return false
  const target = wordOf(redirect.target)
  if (target.kind !== "literal") return false
  if (target.value === "/dev/null") return true
  if (redirect.operator === ">&") return /^[12]$/.test(target.value)
  // Bash opens a connection for /dev/tcp and /dev/udp.
  return redirect.operator === "<" && !/^(\/dev\/|~)/.test(target.value) && isSafeOnWindows(target)
}

/** `\\host\share` reaches the network, and PowerShell runs what is in braces, unless it is a list or git's `@{1}`. */
function isSafeOnWindows({ text }: Word): boolean {
  if (/^["']?[\\/]{2,}[\w.@-]+[\\/]/.test(text)) return false
  return !/[{}]/.test(text.replace(/'[^']*'|"[^"]*"|@\{\w+\}|\{[\w./*-]*,[\w./*,-]*\}/g, ""))
}
