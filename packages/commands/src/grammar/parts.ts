import { Argument, type Command, InvalidArgumentError, Option } from "commander"

/** Takes a text such as "- first item", which looks like an option, and still refuses a mistyped option. */
export function withText(parent: Command, description = "in quotes; read from standard input if absent or -"): Command {
  const text = new Argument("[text]", description).argParser((typed) => {
    if (/^--?[a-z][\w-]*(=|$)/i.test(typed))
      throw new InvalidArgumentError("There is no such option. Pipe it in if it is the text.")
    return typed
  })
  return parent.addArgument(text).allowUnknownOption()
}

export function withSlices(
  parent: Command,
  diff = "attach uncommitted work, or all since the merge base with ref",
): Command {
  return withFolder(parent)
    .option("--diff [ref]", diff)
    .option("--file <path>", "attach a file; can be repeated", collect)
}

export function withFolder(parent: Command): Command {
  return parent.option("--folder <path>", "another worktree of this repository")
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function number(typed: string): number {
  if (!/^\s*\d+(\.\d+)?\s*$/.test(typed)) throw new InvalidArgumentError("It must be a number.")
  return Number(typed)
}

/** In any case. */
export function choice(flag: string, choices: readonly string[], byDefault: string): Option {
  return new Option(flag, `${choices.join(", ")} (default ${byDefault})`).argParser((typed) => {
    const chosen = choices.find((each) => each === typed.trim().toLowerCase())
    if (!chosen) throw new InvalidArgumentError(`It must be one of ${choices.join(", ")}.`)
    return chosen
  })
}
