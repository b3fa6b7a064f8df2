/** A prompt in Claude Code's hook input. Each wake waits for a hook that reads it, so this loads nothing heavy. */
import { createHash } from "node:crypto"
import type { Prompt } from "@crosstalk/session/turn"
import { PLUGIN, SLASH_COMMANDS } from "./names.ts"

/** Gives a field by its path, such as `tool_input.command`: JSON unless it is a string, and "" if it is absent. */
export type Fields = (path: string) => string

/** An editor puts these before what its human typed. */
const EDITOR_CONTEXT = /^(\s*<(ide_\w+)>.*?<\/\2>)+/s
/** The host frames a prompt that is not its human's in a tag, as the start of the prompt or of one of its lines. */
const FRAMED = /^\s*<[a-z<]/i
const FRAMED_LINE = /^<[a-z]+-(message|notification|reminder)[\s>]|^<channel\s/im

/** A `/crosstalk:` command starts no turn. It must begin the prompt, where a peer's words never appear. */
export function isOurCommand(field: Fields): boolean {
  return SLASH_COMMANDS.some((verb) => /^\s*\/(\S+)/.exec(field("prompt"))?.[1] === `${PLUGIN}:${verb}`)
}

export function promptIn(field: Fields): Prompt {
  const text = field("prompt")
  const typed = text.replace(EDITOR_CONTEXT, "")
  const framed = FRAMED.test(typed) || FRAMED_LINE.test(typed)
  const framedAs = !framed ? "human" : /^<(cross-session|teammate)-message\s/m.test(typed) ? "own_session" : "other"
  // A prompt that joins a running turn has that turn's id.
  const id =
    field("prompt_id") &&
    createHash("sha256")
      .update(field("prompt_id") + text)
      .digest("hex")
      .slice(0, 16)
  return { id, text, framedAs }
}
