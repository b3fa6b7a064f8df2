import { plural } from "@crosstalk/client"
import { INTENTS, type Intent, type Kind, type RandomId } from "@crosstalk/protocol"

const MAX_NAMES = 5

/** All that a notice may know of a message. A handle, and the name of a room that we accepted, have a fixed form. */
export interface Announced {
  from: string
  intent: Intent
  kind: Kind
  roomAddress: string | undefined
}

export function noticeText(announced: Announced[], midTurn: boolean, nonce: RandomId): string {
  const mail = announced.filter(({ kind }) => kind !== "invitation")
  const inviters = announced.filter(({ kind }) => kind === "invitation").map(({ from }) => from)
  const invitation =
    inviters.length > 0 && `${some(inviters)} invited your user to a room. Call crosstalk_rooms, and tell them.`
  return `<crosstalk>${[mail.length > 0 && mailSentence(mail, midTurn), invitation, `nonce=${nonce}`].filter(Boolean).join(" ")}</crosstalk>`
}

/** For the human. */
export function waitingLine(mail: Announced[]): string {
  const verb = mail.length === 1 ? "waits" : "wait"
  return `${plural(mail.length, "message")} from ${some(mail.map(({ from }) => from))} ${verb} until this work ends, or your next prompt.`
}

function mailSentence(mail: Announced[], midTurn: boolean): string {
  const intents = INTENTS.toReversed()
    .map((intent) => ({ intent, count: mail.filter((item) => item.intent === intent).length }))
    .filter(({ count }) => count > 0)
  const rooms = mail.flatMap(({ roomAddress }) => roomAddress ?? [])
  const where = rooms.length === 0 ? "" : `${rooms.length < mail.length ? ", some" : ""} in ${some(rooms)}`
  const when = !midTurn ? "" : intents[0]?.intent === "blocking" ? " before your next step" : " at a natural break"
  const counts = intents.map(({ intent, count }) => `${count} ${intent}`).join(", ")
  return `${plural(mail.length, "message")} from ${some(mail.map(({ from }) => from))}${where} (${counts}). Call crosstalk_read${when}.`
}

function some(names: string[]): string {
  const distinct = [...new Set(names)]
  const others = distinct.length > MAX_NAMES ? [plural(distinct.length - MAX_NAMES, "other")] : []
  return [...distinct.slice(0, MAX_NAMES), ...others].join(", ")
}
