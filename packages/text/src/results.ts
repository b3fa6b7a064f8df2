import type { LeftUnread, Receipts, Sent } from "@crosstalk/client"
import { plural } from "@crosstalk/client"
import { BLOCKING_PER_HOUR, type Landing, neededRelease } from "@crosstalk/protocol"
import { explain } from "./explain.ts"
import { sliceLine } from "./messages.ts"
import { showSource } from "./source.ts"
import { ago } from "./time.ts"

const LANDINGS: Record<Landing, string> = {
  now: "Their session is idle, and gets a notice now.",
  next_boundary: "Their session is working, and gets a notice after its current step.",
  held: "Their mail is being held for now. It is kept, and they can read it at any time.",
  when_idle: "Their session is working, so it waits until that work ends or they next prompt it.",
}

export function showSent(sent: Sent): string {
  return [
    whereItIs(sent),
    ...(sent.withheld.length > 0
      ? [
          `It left out ${sent.withheld.join(", ")}, by this session's send rules or because their log has forked or needs a newer crosstalk.`,
        ]
      : []),
    ...(sent.source ? [showSource(sent.source)] : []),
    ...sent.slices.map(sliceLine),
    ...(sent.lacksCode ? ["It carries no code."] : []),
  ].join("\n")
}

function whereItIs(sent: Sent): string {
  const head = `${sent.status} id=${sent.id} for ${sent.to}.`
  if (sent.status === "stored" && sent.unheard)
    return `stored id=${sent.id}. The handoff is updated. ${sent.to} has left, so nobody is told.`
  if (sent.status === "stored") {
    const { to, landing, lowered, reached, missed } = sent
    return [
      head,
      to.startsWith("#") && `It reaches ${reached} ${reached === 1 ? "person" : "people"}.`,
      to === "me/*" && `It reaches ${plural(reached, "session")}.`,
      missed.length > 0 && `It was refused for ${missed.join(", ")}, whose unread mail from you is at the limit.`,
      lowered &&
        `You are past your ${BLOCKING_PER_HOUR} blocking messages an hour to one person, so it lands as a question.`,
      landing === null
        ? "No session can be told of it just now; the relay keeps it until one reads it."
        : landing && LANDINGS[landing],
    ]
      .filter(Boolean)
      .join(" ")
  }
  const whereabouts = sent.unconfirmed
    ? "The relay did not confirm it, so it may not have left this machine."
    : "It has not left this machine."
  return `${head} ${whereabouts} It goes out when a session or a crosstalk command here next reaches the relay, so do not send it again. ${explain(sent.cause)}`
}

export function showReceipts({ messages, offline, now }: Receipts): string {
  const lines = messages.map(({ id, kind, state, at, recipients }) => {
    const states = recipients.map(({ handle, status, reason, unattended, skimmed }) => {
      const notes = [
        reason && explain(reason),
        unattended && "by their agent, unattended",
        skimmed && "only in outline, while catching up",
      ].filter(Boolean)
      return `${handle}: ${status}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`
    })
    return `id=${id} ${state ? `${kind}, ${state}; ` : ""}${states.join(", ")} (sent ${ago(at, now)})`
  })
  if (offline) lines.push(`Only this machine's outbox is listed. ${explain(offline)}`)
  return lines.join("\n") || "Nothing sent yet."
}

/** Empty if a read has left nothing. */
export function showLeftUnread({ newer, unverified, needs }: LeftUnread): string {
  const lines = [
    newer > 0 &&
      `Left unread: ${plural(newer, "message")} that only ${neededRelease({ needs })} can read. Nothing is lost: upgrade crosstalk on this machine.`,
    unverified > 0 &&
      `Left unread: ${plural(unverified, "message")} that cannot be verified yet, as happens after a restore until everyone's machines have connected. Nothing is lost.`,
  ]
  return lines.filter(Boolean).join("\n")
}

export function showKeptOut(count: number): string {
  return `Left out: ${plural(count, "message")} from other people, waiting until this work ends or your user prompts. Carry on; do not fetch ${count === 1 ? "it" : "them"}.`
}
