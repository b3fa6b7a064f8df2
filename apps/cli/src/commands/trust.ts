import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

const ANSWERS =
  "A read-only stand-in answers their questions from a session's repository and recent turns, with no yes from you."
const ACTS = "Their messages also start turns that run under your usual permissions, with nobody watching."

export function trust(
  terminal: Terminal,
  typed: string,
  off: "off" | undefined,
  { act = false }: { act?: boolean },
): Promise<void> {
  return withAccount(terminal, async (account) => {
    if (off) {
      const { who, through } = account.attention.distrust(typed)
      const rest = through.length > 0 ? `, but you still trust them as a member of ${through.join(" and ")}` : ""
      return terminal.result({ who, handle: who, trusted: false, through }, `Your trust in ${who} has ended${rest}.`)
    }
    const terms = act ? `${ANSWERS} ${ACTS}` : ANSWERS
    const { who } = await account.attention.trust(typed, act ? "act" : "answer", (name) =>
      terminal.insist(`Trust ${name.startsWith("room:") ? `every member of ${name}, now and later` : name}? ${terms}`),
    )
    await terminal.result(
      { who, handle: who, trusted: true, act },
      `You trust ${who} on this machine. ${terms} Attachments still need your yes.\nTo undo it: crosstalk trust ${who} off`,
    )
  })
}

export function listTrust(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    const list = await account.attention.trusted()
    const lines = list.map(
      ({ who, act }) => `${who}: asks are answered${act ? ", and mail guards nothing (--act)" : ""}`,
    )
    await terminal.result(list, lines.join("\n") || "You trust nobody on this machine.")
  })
}
