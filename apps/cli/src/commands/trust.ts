import * as verbs from "@crosstalk/client"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

const ANSWERS =
  "A read-only stand-in answers their questions from a session's repository and recent turns, with no yes from you."
const ACTS = "Their messages also start turns that run under your usual permissions, with nobody watching."

export function trust(
  terminal: Terminal,
  typed: string,
  off: "off" | undefined,
  { act = false }: { act?: boolean },
): Promise<void> {
  return withClient(terminal, async (client) => {
    if (off) {
      const { who, through } = verbs.distrust(client, typed)
      const rest = through.length > 0 ? `, but you still trust them as a member of ${through.join(" and ")}` : ""
      return terminal.result({ who, handle: who, trusted: false, through }, `Your trust in ${who} has ended${rest}.`)
    }
    const terms = act ? `${ANSWERS} ${ACTS}` : ANSWERS
    const { who } = await verbs.trust(client, typed, act ? "act" : "answer", (name) =>
      terminal.insist(`Trust ${name.startsWith("room:") ? `every member of ${name}, now and later` : name}? ${terms}`),
    )
    await terminal.result(
      { who, handle: who, trusted: true, act },
      `You trust ${who} on this machine. ${terms} Attachments still need your yes.\nTo undo it: crosstalk trust ${who} off`,
    )
  })
}

export function listTrust(terminal: Terminal): Promise<void> {
  return withClient(terminal, async (client) => {
    await client.connection.connect().catch(verbs.catchTransient)
    const list = verbs.listTrust(client)
    const lines = list.map(
      ({ who, act }) => `${who}: asks are answered${act ? ", and mail guards nothing (--act)" : ""}`,
    )
    await terminal.result(list, lines.join("\n") || "You trust nobody on this machine.")
  })
}
