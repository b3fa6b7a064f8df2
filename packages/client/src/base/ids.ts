import { badInput, RandomId } from "@crosstalk/protocol"

/** An id as it is copied: with its `id=`, spaces or capitals. */
export function parseMessageId(typed: string): RandomId {
  const { data } = RandomId.safeParse(typed.trim().toLowerCase().replace(/^id=/, ""))
  if (!data) throw badInput("That is not a message id. One is the 16 letters and digits after `id=`.")
  return data
}
