import type { Letter } from "@crosstalk/client"

export function letterJson({
  from,
  to,
  room,
  intent,
  standing,
  storedAt,
  item,
  question,
  fit,
  message,
}: Letter): object {
  const { id, kind, outcome, replyTo } = message
  const { slices = [], ...content } = message.content
  return {
    ...{
      id,
      from,
      to,
      room: room?.slice(1) ?? null,
      kind,
      intent,
      stranger: standing === "stranger",
      standing,
      at: storedAt,
    },
    ...{ state: item?.state, outcome, replyTo, question, fit, ...content },
    slices: slices.map(({ kind, label, summary, bytes, base }, index) => ({
      index,
      kind,
      label,
      summary,
      bytes,
      base,
    })),
  }
}
