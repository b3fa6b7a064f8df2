/** `/crosstalk:…` commands. A hook hands over what was typed and shows the result, so no shell or model sees either. */
import { harmless, shortened } from "@crosstalk/client"
import { isRefused } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"
import { PLUGIN } from "../names.ts"
import { type CommandContext, VERBS } from "./verbs.ts"

/** An error may quote what was typed, and a host hangs up on a reply that is too large. */
const MAX_ERROR_CHARS = 2000

/** Gives the text for the human, or undefined if the command is not one of ours. */
export async function runCommand(name: string, typed: string, context: CommandContext): Promise<string | undefined> {
  const [, verb] = Object.entries(VERBS).find(([each]) => name === `${PLUGIN}:${each}`) ?? []
  if (!verb) return undefined
  const words = [...typed.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((match) => match.slice(1).join(""))
  return harmless(await verb(words, context).catch(explained))
}

function explained(error: Error): string {
  return isRefused(error, "no_identity")
    ? "This machine has not joined a relay. Get a link from a colleague, then type: /crosstalk:join LINK"
    : shortened(explain(error), MAX_ERROR_CHARS)
}

/** What was typed is left out, since it may hold a link or a code. */
export function terminalForm(name: string): string {
  const forms: Record<string, string> = {
    ...{ join: "join LINK", pair: "pair [CODE]", accept: "room accept ROOM" },
    ...{ mute: "mute WHO DURATION", unmute: "unmute WHO", focus: "focus [DURATION|off]" },
  }
  const verb = name.slice(`${PLUGIN}:`.length)
  return forms[verb] ?? verb
}
