/** What the guard needs to know of the two kinds of call that every host has: crosstalk's tools, and a shell line. */
import { homedir } from "node:os"
import { effectOfShell } from "@crosstalk/commands"
import type { ToolCall } from "@crosstalk/session/turn"
import { catalogue, type ToolName } from "../../tools/catalogue.ts"

export type Effect = Omit<ToolCall, "id" | "subagent">

/** Gives a field of a tool's input: JSON unless it is a string, and "" if it is absent. */
export type InputFields = (name: "folder" | "to" | "message_id" | "outcome" | "slices") => string

const SHOWS_MAIL = ["crosstalk_read", "crosstalk_read_slice"]
const MAX_COMMAND_CHARS = 2000
const MAX_PATHS = 10

/** `name` is without the host's prefix. */
export function effectOfOurTool(name: string, input: InputFields): Effect {
  if (Object.hasOwn(catalogue, name) && catalogue[name as ToolName].readOnly)
    return { effect: "ours_to_allow", showsMail: SHOWS_MAIL.includes(name) }
  const outcome = input("outcome").toLowerCase()
  const carries = !/^(|\[\s*\]|null)$/.test(input("slices")) || name === "crosstalk_handoff" || outcome === "done"
  const answers = name === "crosstalk_answer" && /^(|null|answer|decline)$/.test(outcome)
  return {
    effect: "acts",
    attaches: carries && !isOwnSession(input("to")),
    answers: answers ? input("message_id").toLowerCase().replace(/^id=/, "") : undefined,
  }
}

/** `isPlainShell`: the tool is known to run the line as a POSIX shell does, and to do no more. */
export function effectOfCommand(command: string, isPlainShell: boolean): Effect {
  const { onlyReads, consents, attachesFor } = effectOfShell(command)
  return {
    effect: onlyReads && isPlainShell ? "reads" : "acts",
    showsMail: /crosstalk/i.test(command) && /\b(read|slice|watch)\b/.test(command),
    names: onlyReads ? [] : pathsIn(command),
    consents,
    attaches: !attachesFor.every(isOwnSession),
  }
}

/** Words that look like paths. A wrong guess costs only a question about which checkout is meant. */
function pathsIn(command: string): string[] {
  const words = command.slice(0, MAX_COMMAND_CHARS).match(/"[^"]*"|'[^']*'|(?:\\ |[^\s"'=;&|<>()])+/g) ?? []
  return words
    .filter((word) => word.includes("/"))
    .slice(0, MAX_PATHS)
    .map((word) =>
      word
        .replace(/^["']|["']$/g, "")
        .replaceAll("\\ ", " ")
        .replace(/^~(?=\/)/, () => homedir()),
    )
}

function isOwnSession(address: string): boolean {
  return /^@?me\s*\/[^,]*$/i.test(address)
}
