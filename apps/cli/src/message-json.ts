import type { ReceivedMessage } from "@crosstalk/client"

export function messageJson({
  from,
  to,
  room,
  intent,
  standing,
  storedAt,
  writtenAt,
  item,
  fromLeaver,
  question,
  fit,
  message,
}: ReceivedMessage): object {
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
      writtenAt,
    },
    ...{ state: item?.state, fromLeaver, outcome, replyTo, question, fit, ...content },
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
