import { type Account, plural, type Sent } from "@crosstalk/client"
import { badInput, chunks, Intent, MAX_RECEIPTS, Outcome } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"
import * as z from "zod"
import type { Done, Recipient } from "../view.ts"
import { DraftFields, readDrafts, saveDraft } from "./drafts.ts"
import type { Feed } from "./feed.ts"
import { ListQuery, listOf } from "./lists.ts"
import { sliceView } from "./slice-view.ts"
import { threadAt } from "./thread.ts"

export type Calls = ReturnType<typeof callsOn>

const [id, text, who] = [z.string(), z.string(), z.string()]
const optional = z.string().optional()
/** The page shows the terms beside the button, so the click is the consent. */
const clicked = async (): Promise<void> => {}

/** Every call that the page can make. Each wraps a verb of the account. */
export function callsOn(account: Account, feed: Feed) {
  const { messages, rooms, attention, home } = account

  /** The copy is brought up to date before the result, so that the page never shows a success beside the old state. */
  const action = <Shape extends z.ZodRawShape>(
    shape: Shape,
    run: (params: z.infer<z.ZodObject<Shape>>) => Promise<string | Sent>,
  ) =>
    call(shape, async (params): Promise<Done> => {
      const result = await run(params).finally(() => (feed.follower.problem ? feed.changed() : feed.follower.catchUp()))
      if (typeof result === "string") return { notice: result }
      const { conversations } = messages
      const candidates =
        result.status === "queued" ? await conversations.queued() : await conversations.find([result.id])
      const key = candidates.find(({ message }) => message.id === result.id)?.conversation
      return { notice: noticeOf(result), sent: key === undefined ? undefined : { key, at: result.id } }
    })

  async function ask(draft: { to: string; text: string; thread?: string }): Promise<Sent> {
    const waiting = new AbortController()
    try {
      return (await messages.ask(draft, { timeoutSeconds: 0, over: waiting.signal })).sent
    } finally {
      waiting.abort()
    }
  }

  return {
    summary: call({}, () => feed.summary()),
    list: call(ListQuery.shape, async (query) => ({
      filling: feed.follower.filling,
      ...(await listOf(account, query)),
    })),
    thread: call(
      { key: z.string(), at: optional, before: z.int(), after: z.int() },
      async ({ before, after, ...target }) => ({
        thread: await threadAt(account, target, before, after),
      }),
    ),
    receipts: call({ ids: z.array(id) }, async ({ ids }): Promise<Record<string, Recipient[]>> => {
      const pages = await Promise.all(chunks(ids, MAX_RECEIPTS).map((some) => messages.receipts(...some)))
      const sent = pages.flatMap((page) => page.messages)
      return Object.fromEntries(
        sent.map(({ id, recipients }) => [
          id,
          recipients.map((each) => ({ ...each, reason: each.reason && explain(each.reason) })),
        ]),
      )
    }),
    slice: call({ id, index: z.int(), source: z.boolean() }, async ({ id, index, source }) => {
      const { message } = await messages.get(id)
      return sliceView(message, index, (await messages.slice(message, index)).data, source)
    }),
    drafts: call({}, async () => readDrafts(home)),
    saveDraft: call({ key: z.string(), draft: DraftFields.optional() }, async ({ key, draft }) =>
      saveDraft(home, key, draft),
    ),

    send: action({ to: who, text, thread: optional, as: z.enum([...Intent.options, "ask"]) }, ({ as, ...draft }) =>
      as === "ask" ? ask(draft) : messages.send({ ...draft, intent: as }),
    ),
    reply: action({ id, text }, async ({ id, text }) => {
      const [followed] = await messages.conversations.find([id])
      // A bot receives nothing, so the reply is for its room.
      if (followed?.standing === "bot" && followed.room) return messages.send({ to: followed.room, text, replyTo: id })
      return messages.reply(id, text)
    }),
    answer: action({ id, outcome: Outcome, text, noDiff: z.boolean().optional() }, ({ id, ...answer }) =>
      messages.answer({ ...answer, messageId: id, consent: clicked }),
    ),
    unsend: action({ id }, async ({ id }) => {
      const { queued, deletedFor, readBy } = await messages.unsend(id)
      const deleted = deletedFor.length > 0 && `Deleted for ${deletedFor.join(", ")}.`
      const kept = readBy.length > 0 && `Already read by ${readBy.join(", ")}, who will keep it.`
      return queued
        ? "Deleted before it was sent."
        : [deleted, kept].filter(Boolean).join(" ") || "Nobody had it unread."
    }),
    markRead: action({ upTo: z.int(), conversation: optional, room: optional }, async (which) => {
      await account.refresh()
      return `Marked ${plural(await messages.conversations.markRead(which), "message")} read. Your sessions will not be told.`
    }),
    invitation: action({ room: z.string(), accept: z.boolean() }, async ({ room, accept }) => {
      const { address } = await (accept ? rooms.accept(room, clicked) : rooms.decline(room))
      return accept ? `You are in ${address}.` : `Declined ${address}.`
    }),
    mute: action({ who, duration: optional }, async ({ who, duration }) => {
      await attention.mute(who, duration)
      return `Muted ${who}. Their mail is kept, and wakes no session.`
    }),
    unmute: action({ who }, async ({ who }) => {
      await attention.unmute(who)
      return `Unmuted ${who}.`
    }),
    focus: action({ duration: z.string() }, async ({ duration }) => {
      await attention.focus(duration)
      return duration === "off" ? "Focus is off." : "Focus is on. Only blocking mail reaches your sessions."
    }),
    distrust: action({ who }, async (params) => {
      const { who, through } = attention.distrust(params.who)
      return through.length > 0
        ? `${who} is still trusted through ${through.join(", ")}.`
        : `${who} is no longer trusted.`
    }),
  }
}

/** Typed for the page, and checked since it comes over a socket. */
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

function noticeOf(sent: Sent): string {
  if (sent.status === "queued") return `Queued for ${sent.to}. It goes out when the relay is back.`
  const leftOut = [...sent.missed, ...sent.withheld]
  const code = sent.source ? `, with ${plural(sent.source.files.length, "file")} from ${sent.source.folder}` : ""
  return `Sent to ${sent.to}${leftOut.length > 0 ? `, except ${leftOut.join(", ")}` : ""}${code}.`
}
