import type { Account, Found, ReceivedMessage, Sent } from "@crosstalk/client"
import { badInput, Outcome } from "@crosstalk/protocol"
import { sliceText } from "@crosstalk/text"
import * as z from "zod"
import type { Done, Hits, SliceView } from "../view.ts"
import { isOutgoing, messageView } from "./message-view.ts"
import type { SnapshotLoader } from "./snapshot-loader.ts"

export type Calls = ReturnType<typeof callsOn>

const id = z.string()
/** The page shows the terms beside the button, so the click is the consent. */
const clicked = async (): Promise<void> => {}

/** Every call that the page can make. Each wraps a verb of the account. */
export function callsOn(account: Account, snapshots: SnapshotLoader) {
  const hits = ({ messages, lookedAt, next }: Found): Hits => ({
    messages: messages.map((received) => messageView(account, received)),
    lookedAt,
    next,
  })
  const consume = async (messages: ReceivedMessage[]): Promise<void> => {
    await account.messages.markRead(
      messages.filter((received) => !isOutgoing(account, received)).map(({ delivery }) => delivery),
    )
  }

  return {
    earlier: call({}, async () => snapshots.deepen()),
    search: call({ words: z.string(), before: z.int().optional() }, async ({ words, before }) =>
      hits(await account.messages.search(words, before)),
    ),
    thread: call({ id }, async ({ id }) => hits(await account.messages.thread(id))),
    slice: call({ id, index: z.int() }, async ({ id, index }): Promise<SliceView> => {
      const { message } = await account.messages.get(id)
      return sliceText((await account.messages.slice(message, index)).data, message.id, index)
    }),

    reply: call({ id, text: z.string() }, async ({ id, text }) => told(await account.messages.reply(id, text))),
    answer: call({ id, outcome: Outcome, text: z.string() }, async ({ id, outcome, text }) =>
      told(await account.messages.answer({ messageId: id, outcome, text, consent: clicked })),
    ),
    markRead: call({ ids: z.array(id) }, async ({ ids }): Promise<Done> => {
      await consume(await Promise.all(ids.map((each) => account.messages.get(each))))
      return { notice: "Marked read. Your sessions will not be told of it." }
    }),
    invitation: call({ room: z.string(), accept: z.boolean() }, async ({ room, accept }): Promise<Done> => {
      const { address } = await (accept ? account.rooms.accept(room, clicked) : account.rooms.decline(room))
      return { notice: accept ? `You are in ${address}.` : `Declined ${address}.` }
    }),
    mute: call({ who: z.string(), duration: z.string().optional() }, async ({ who, duration }): Promise<Done> => {
      await account.attention.mute(who, duration)
      return { notice: `Muted ${who}. Their mail is kept, and wakes no session.` }
    }),
    unmute: call({ who: z.string() }, async ({ who }): Promise<Done> => {
      await account.attention.unmute(who)
      return { notice: `Unmuted ${who}.` }
    }),
    focus: call({ duration: z.string() }, async ({ duration }): Promise<Done> => {
      await account.attention.focus(duration)
      return { notice: duration === "off" ? "Focus is off." : "Focus is on. Only blocking mail reaches your sessions." }
    }),
  }
}

/** Typed for the page, and checked since it comes over HTTP. */
function call<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (params: z.infer<z.ZodObject<Shape>>) => Promise<Result>,
): typeof run {
  const schema = z.object(shape)
  return (params) => {
    const { data, error } = schema.safeParse(params)
    if (error) throw badInput(z.prettifyError(error))
    return run(data)
  }
}

function told(sent: Sent): Done {
  if (sent.status === "queued")
    return { notice: `Queued for ${sent.to}. It goes out when the relay is back, so do not send it again.` }
  const leftOut = [...sent.missed, ...sent.withheld]
  return { notice: `Sent to ${sent.to}${leftOut.length > 0 ? `, except ${leftOut.join(", ")}` : ""}.` }
}
