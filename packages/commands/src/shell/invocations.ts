/**
 * Finds each run of crosstalk in a line. This stops a model that has been talked into one, not one that hides it, as
 * in a script file or an encoded string.
 */
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash"
import { anyEffect, effectOfCrosstalk, type ShellEffect } from "./crosstalk.ts"
import { commandOnlyReads, isReaderName } from "./readers.ts"
import { literal, MAX_PARSED_CHARS, tooLargeToParse, type Word, wordOf } from "./words.ts"

const CROSSTALK = /^crosstalk(-sessions(-[\d.]+)?)?(\.\w+)?([@#].*)?$/
/** For text that cannot be parsed: the name, then something that could be an argument. */
const CROSSTALK_WITH_ARGUMENT = /crosstalk(-sessions)?(\.\w{1,4})?(@\S{1,40})?\)?[ \t]+[^\s;&|<>]/i

const oneOf = (names: string): RegExp => new RegExp(`^(${names.split(/\s+/).join("|")})(\\.(exe|cmd))?$`)

/** These run a text as a command line. */
const SHELL = oneOf(`(ba|da|z|k|a|fi|c|tc)?sh cmd eval iex invoke-expression powershell pwsh screen
  script source ssh su tmux trap watch`)
/** These run a later word as a program, with more arguments than the line shows. */
const ADDS_ARGUMENTS = oneOf("xargs parallel start-process")
const LAUNCHER = oneOf(`builtin bun bunx command corepack deno doas env exec flock nice node nohup npm npx pnpm pnpx
  setsid stdbuf sudo time timeout tsx yarn`)
const INTERPRETER = oneOf(String.raw`node perl python[\d.]* ruby`)
/** What these print may be piped to a shell, or saved for one. */
const PRINTER = oneOf("cat echo printf")

/**
 * Both limits keep the time linear, however texts and wrappers are nested. A line that exceeds one counts as unparsed.
 */
const MAX_SYNTAX_DEPTH = 64
const MAX_SCANNED_CHARS = 4 * MAX_PARSED_CHARS

class Unparsed extends Error {}

const unquoted = (text: string): string => text.replace(/[\\`]\n|["'\\`]/g, "")
const mentionsCrosstalk = (text: string): boolean => /crosstalk/i.test(unquoted(text))
const baseName = (path: string): string => (path.split(/[\\/]/).at(-1) ?? "").toLowerCase()
/** Bash takes the backslashes out of a Windows path, so the word as typed is tried too. */
const isNamed = (name: RegExp, { value, text }: Word): boolean =>
  name.test(baseName(value)) || name.test(baseName(text))

export function invocationsIn(line: string): ShellEffect[] {
  const search = new Search()
  search.script(line.replace(/\r\n?/g, "\n"))
  return search.found
}

class Search {
  readonly found: ShellEffect[] = []
  #scanned = 0

  script(text: string): void {
    if (!mentionsCrosstalk(text)) return
    try {
      if (tooLargeToParse(text)) throw new Unparsed()
      this.#spend(text.length)
      const commands = commandsIn(parse(text)).map((node) => ({
        words: node.name ? [node.name, ...node.args].map(wordOf) : [],
        input: inputOf(node),
      }))
      const hasShell = commands.some(({ words }) => shellAt(words) >= 0)
      for (const { words, input } of commands) this.#command(words, input, hasShell)
    } catch (error) {
      if (!(error instanceof Unparsed)) throw error
      if (CROSSTALK_WITH_ARGUMENT.test(unquoted(text))) this.found.push(anyEffect())
    }
  }

  #command(words: Word[], input: string[], lineHasShell: boolean): void {
    const [program] = words
    if (!program) return
    const values = words.map(({ value }) => value)
    if (lineHasShell && isNamed(PRINTER, program)) {
      for (const text of [values.slice(1).join(" ").replaceAll("\\n", "\n"), ...input]) this.script(text)
      return
    }
    if (isNamed(PRINTER, program) || commandOnlyReads(words)) return

    this.#programs(words)
    const shell = shellAt(words)
    if (shell >= 0) {
      const texts = values.slice(shell + 1).filter((value) => /\s/.test(value))
      for (const text of [...texts, ...input]) this.script(text.replace(/^--command=/, ""))
    } else if (isNamed(INTERPRETER, program) && !words.some((word) => isNamed(CROSSTALK, word))) {
      for (const code of [...values.slice(1), ...input].filter(mentionsCrosstalk))
        this.#programs(["", ...code.split(/[\s"'`,;()[\]]+/)].map(literal))
    }
  }

  /**
   * Any program may be a wrapper, so crosstalk's name counts at any position if one of its commands follows. Before
   * unknown words it counts only where a program is expected, which leaves `cp -r crosstalk $DEST` alone.
   */
  #programs(words: Word[]): void {
    let expectsProgram = true
    let addsArguments = false
    let npm = false
    for (const [index, word] of words.entries()) {
      const named = isNamed(CROSSTALK, word) || (word.kind === "unknown" && /crosstalk["')`]+$/i.test(word.text))
      if (named || (expectsProgram && word.kind === "unknown")) {
        const rest = words.slice(index + 1)
        this.#spend(rest.reduce((chars, { text }) => chars + text.length + 1, 0))
        const unknown = rest.findIndex(({ kind }) => kind !== "literal")
        const known = rest.slice(0, unknown < 0 ? undefined : unknown).map(({ value }) => value)
        // `npm exec` keeps the first `--` for itself.
        const args = npm && known.includes("--") ? known.toSpliced(known.indexOf("--"), 1) : known
        const certain = named && expectsProgram
        const unknownRest = (unknown >= 0 || addsArguments) && (certain || /^[^-]/.test(args[0] ?? ""))
        this.found.push(effectOfCrosstalk(args, unknownRest))
        if (named && index === 0) return
      }
      npm ||= baseName(word.value) === "npm"
      addsArguments ||= isNamed(ADDS_ARGUMENTS, word) || word.value === "-exec"
      if (launches(word)) expectsProgram = true
      else if (index === 0 || isReaderName(word.value)) expectsProgram = false
    }
  }

  #spend(chars: number): void {
    this.#scanned += chars
    if (this.#scanned > MAX_SCANNED_CHARS) throw new Unparsed()
  }
}

const launches = (word: Word): boolean =>
  word.value === "-exec" || [LAUNCHER, ADDS_ARGUMENTS, SHELL].some((name) => isNamed(name, word))

/** The position of the word after which a text is run as a command line, or -1. */
function shellAt(words: Word[]): number {
  const [program] = words
  if (!program || isNamed(CROSSTALK, program) || commandOnlyReads(words)) return -1
  const launcher = isNamed(LAUNCHER, program)
  return words.findIndex((word) => isNamed(SHELL, word) || (launcher && /^(-c|-S|--call)$/.test(word.value)))
}

/** Every simple command, also inside substitutions, loops and functions. */
function commandsIn(node: SyntaxNode, depth = 0, commands: Command[] = []): Command[] {
  if (depth > MAX_SYNTAX_DEPTH || (node.type === "Script" && node.errors?.length)) throw new Unparsed()
  if (node.type === "Command") commands.push(node)
  forEachChild(node, (child) => commandsIn(child, depth + 1, commands))
  return commands
}

/** The text of a command's here-documents and here-strings. */
function inputOf({ redirects }: Command): string[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type === "HereDoc") return redirect.body.text
    return redirect.type === "HereString" && redirect.target ? redirect.target.value : []
  })
}
