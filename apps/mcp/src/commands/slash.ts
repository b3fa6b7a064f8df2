/** `/crosstalk:…` commands. A hook hands over what was typed and shows the result, so no shell or model sees either. */
import { harmless } from "@crosstalk/client"
import { isRefused } from "@crosstalk/protocol"
import { PLUGIN } from "../plugin/names.ts"
import { type CommandContext, VERBS } from "./verbs.ts"

const NAME = new RegExp(`^${PLUGIN}:(${Object.keys(VERBS).join("|")})$`)

/** Only a prompt that starts with the command is one. A peer's words never stand there. */
export function isCommand(prompt: string): boolean {
  return NAME.test(/^\s*\/(\S+)/.exec(prompt)?.[1] ?? "")
}

/** Gives the text for the human, or undefined if the command is not one of ours. */
export async function runCommand(name: string, typed: string, context: CommandContext): Promise<string | undefined> {
  const verb = VERBS[NAME.exec(name)?.[1] ?? ""]
  if (!verb) return undefined
  const words = [...typed.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((match) => match.slice(1).join(""))
  return harmless(await verb(words, context).catch(explained))
}

function explained(error: Error): string {
  return isRefused(error, "no_identity")
    ? "This machine has not joined a relay. Get a link from a colleague, then type: /crosstalk:join LINK"
    : error.message
}
