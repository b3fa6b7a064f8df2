import {
  type Account,
  logged,
  oneLine,
  type Peer,
  type ReceivedMessage,
  type SliceRequest,
  shortened,
} from "@crosstalk/client"
import { badInput, failure, SECOND_MS } from "@crosstalk/protocol"
import { type AgentSession, type Host, within } from "@crosstalk/session"
import {
  freshFence,
  joinRoomQuestion,
  showDecided,
  showPeers,
  showReceipts,
  showRooms,
  showSent,
  showUnanswered,
} from "@crosstalk/text"
import { showOverlapCounts } from "@crosstalk/text/overlaps"
import type { Call } from "../stdio.ts"
import type { Input, ToolName } from "./catalogue.ts"
import { openPage, searchPage, threadPage } from "./looking.ts"
import { PAGE_CHARS, type Page } from "./page.ts"
import { Reading } from "./reading.ts"
import { SliceViewer } from "./slice-viewer.ts"

export type Handlers = { [Name in ToolName]: (account: Account, input: Input<Name>, call: Call) => Promise<Page> }

const DEFAULT_TURNS = 3
/** Where git is slower than this, the list of peers goes without the counts of their work. */
const OVERLAP_PATIENCE_MS = 3 * SECOND_MS

/**
 * The listed tools, as thin wrappers of the account's verbs. A result later than `foregroundMs` holds no peer's words.
 */
export function toolHandlers(
  session: AgentSession,
  host: Host & { cwdOf(call: Call): string | undefined; longestAskSeconds?: number },
  foregroundMs: number,
): Handlers {
  const reading = new Reading()
  const viewer = new SliceViewer()

  /** A sending tool's slices, and their checkout. `carriesWork`: the verb reads the checkout even with no slices. */
  const attaching = async (
    { slices, folder }: Pick<Input<"crosstalk_send">, "slices" | "folder">,
    call: Call,
    carriesWork = false,
  ): Promise<{ slices: SliceRequest[] | undefined; folder: string }> => {
    const reads = slices?.some(
      (slice) => slice.kind === "diff" || (slice.kind === "file" && !/^(~|\/|\w:)/.test(slice.path)),
    )
    const requests = slices?.map(async (slice): Promise<SliceRequest> => {
      if (slice.kind === "file") return { ...slice, humanAgrees: (question) => host.askHuman(question, call.over) }
      if (slice.kind !== "turns") return slice
      return { kind: "turns", label: "recent turns", content: await session.turns(slice.turns ?? DEFAULT_TURNS) }
    })
    return {
      slices: requests && (await Promise.all(requests)),
      folder: session.folderFor(folder, host.cwdOf(call), reads ?? carriesWork),
    }
  }

  return {
    async crosstalk_send(account, { reply_to, from_agent, ...draft }, call) {
      return {
        text: showSent(
          await account.messages.send({
            ...draft,
            replyTo: reply_to,
            fromAgent: from_agent,
            ...(await attaching(draft, call)),
          }),
        ),
      }
    },

    async crosstalk_read(account, { message_id, all = false, open, sent, thread, search, offset = 0 }, { over }) {
      if ([open, sent, thread, search].filter(Boolean).length > 1)
        throw badInput("Use one of open, sent, thread and search at a time.")
      if (sent) return { text: showReceipts(await account.messages.receipts(message_id)) }
      if (search) return searchPage(account, search, offset || undefined)
      if (thread) return threadPage(account, thread, offset || undefined)
      if (open) return openPage(account, offset)
      await reading.takeTurn(over)
      return message_id
        ? reading.one(await account.messages.withContext(await account.messages.get(message_id)), offset)
        : reading.unread(account, all, session.joined().keptOut())
    },

    crosstalk_read_slice: (account, { message_id, index = 0, offset = 0 }) =>
      viewer.page(account, message_id, index, offset),

    async crosstalk_ask(account, { timeout_seconds, from_agent, ...draft }, call) {
      const { over, progress } = call
      const started = performance.now()
      const longest = host.longestAskSeconds
      const waiting = {
        over,
        timeoutSeconds: longest ? Math.min(timeout_seconds ?? longest, longest) : timeout_seconds,
        onProgress: (waited: number, total: number) => progress(waited, total, "Waiting for the answer"),
      }
      const asked = await account.messages.ask(
        { ...draft, fromAgent: from_agent, ...(await attaching(draft, call)) },
        waiting,
      )
      if (!("answer" in asked)) return { text: showUnanswered(asked, account.now()) }
      // The host hands a late result to the model inside a system reminder, where a peer's words must not be.
      if (performance.now() - started > foregroundMs)
        return { text: `id=${asked.sent.id} has its answer. Call crosstalk_read.` }
      return reading.one(asked.answer, 0)
    },

    async crosstalk_answer(account, { message_id, ...reply }, call) {
      const consent = (handoff: ReceivedMessage): Promise<void> => consentToAccept(handoff, host, call.over)
      const { slices, folder } = await attaching(reply, call)
      // Work goes back from the worktree in which it was taken, unless another is named.
      const from = reply.outcome === "done" && !reply.folder ? undefined : folder
      return {
        text: showSent(
          await account.messages.answer({ ...reply, messageId: message_id, slices, folder: from, consent }),
        ),
      }
    },

    async crosstalk_handoff(account, { goal, from_agent, ...draft }, call) {
      return {
        text: showSent(
          await account.messages.handOff({
            ...draft,
            text: goal,
            fromAgent: from_agent,
            ...(await attaching(draft, call, true)),
          }),
        ),
      }
    },

    async crosstalk_decide(account, decision, call) {
      const { folder } = await attaching(decision, call, true)
      return { text: showDecided(await account.messages.decide({ ...decision, folder })) }
    },

    async crosstalk_rooms(account, { accept }, { over }) {
      if (accept === undefined) {
        const rooms = await account.rooms.list()
        return { text: asManyAsFit(rooms, (some) => showRooms(some, freshFence()), "crosstalk room list") }
      }
      const { address, members } = await account.rooms.accept(accept, async (room) => {
        if (await host.askHuman(joinRoomQuestion(room), over)) return
        throw failure(
          "not_agreed",
          `Not accepted: that takes your user's yes, and they have not given it. The invitation stays pending; in a terminal they can run \`crosstalk room accept ${room.address.slice(1)}\`, or \`decline\`.`,
        )
      })
      return { text: `Joined ${address}, which now has ${members.length} members.` }
    },

    async crosstalk_register(account, registration) {
      if (Object.keys(registration).length === 0)
        throw badInput("Give a name, a role or a project, as your user chose them.")
      await session.register(registration)
      return { text: `Registered. Your user's other sessions reach this one as me/${account.session?.name}.` }
    },

    async crosstalk_peers(account) {
      await account.refresh()
      const looking = account.overlaps.look().catch(logged(account.home, "look for overlaps"))
      const [{ peers, me }, report] = await Promise.all([account.peers.list(), within(OVERLAP_PATIENCE_MS, looking)])
      const own = me.sessions.filter(({ name }) => name !== account.session?.name)
      const counts = typeof report === "object" ? showOverlapCounts(report) : []
      const show = (some: Peer[]): string => [showPeers(some, own, freshFence(), account.now()), ...counts].join("\n")
      return { text: asManyAsFit(peers, show, "crosstalk peers") }
    },
  }
}

async function consentToAccept({ from, message }: ReceivedMessage, host: Host, over: AbortSignal): Promise<void> {
  const question = `Accept this handoff from ${from}? They wrote: "${shortened(oneLine(message.content.text), 200)}"`
  if (await host.askHuman(question, over)) return
  throw failure(
    "not_agreed",
    `Not accepted: that takes your user's yes, and they have not given it. In a terminal they can run \`crosstalk take ${message.id}\`, which also builds it, or \`crosstalk answer ${message.id} --outcome accept\`.`,
  )
}

function asManyAsFit<Item>(items: Item[], show: (some: Item[]) => string, command: string): string {
  for (let count = items.length; ; count = Math.floor(count / 2)) {
    const text = show(items.slice(0, count))
    if (text.length <= PAGE_CHARS || count === 0)
      return count < items.length ? `${text}\n${items.length - count} more do not fit; \`${command}\` lists all.` : text
  }
}
