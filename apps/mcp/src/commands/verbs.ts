import { parseArgs } from "node:util"
import {
  acceptInvitation,
  attentionOf,
  type Client,
  focus,
  GUTTER,
  invite,
  joinByLink,
  listPeers,
  mute,
  peerOf,
  roomAddress,
  suggestedName,
  unmute,
} from "@crosstalk/client"
import { offerPairing, pairByCode } from "@crosstalk/client/codes"
import { badInput, parseLink, parseOrigin } from "@crosstalk/protocol"
import { joiningTerms, showAttention, showInvitation, showJoined, showPeers, termsOf } from "@crosstalk/text"
import type { SLASH_COMMANDS } from "../plugin/names.ts"

export interface CommandContext {
  home: string
  folder: string
  /** Throws the reason if there is no identity to use. */
  client(): Client
  /** Throws unless the human says yes in a dialog. A model can schedule a prompt, so typing alone is no consent. */
  insist(question: string): Promise<void>
}

type Verb = (words: string[], context: CommandContext) => Promise<string>

const text = { type: "string" } as const

export const VERBS: Record<(typeof SLASH_COMMANDS)[number], Verb> = {
  async join(args, { home, folder, client, insist }) {
    const { values, positionals } = parseArgs({ args, options: { name: text, relay: text }, allowPositionals: true })
    if (positionals.length === 0) throw usage('join LINK [--name "Your Name"]')
    const link = parseLink(positionals.join(" "))
    if (values.relay) link.relay = parseOrigin(values.relay, "--relay")
    const joined = await joinByLink(home, link, {
      consent(offer) {
        const { terms, question = `Join ${link.relay}?` } = joiningTerms(offer)
        return insist([question, ...terms].join("\n"))
      },
      name: async () => values.name ?? suggestedName(folder),
      withClient: (work) => work(client()),
    })
    const next = joined.peer ? `say "tell ${joined.peer} I have joined"` : "invite a colleague: /crosstalk:invite"
    return `${showJoined(joined)}\nNext, ${next}`
  },

  async pair(words, context) {
    const client = context.client()
    if (words.length > 0) {
      await context.insist(`Pair with whoever gave you the code ${words.join("-")}?`)
      return `You are paired with ${await pairByCode(client, words.join(" "))}.`
    }
    await context.insist("Make a code? Whoever you say it to can pair with you.")
    // The prompt comes back with the code, and the outcome follows as news.
    return new Promise((resolve, reject) => {
      let fail: (error: Error) => void = reject
      offerPairing(client, async ({ slot, words }) => {
        fail = (error) => client.emit("news", `The pairing failed. ${error.message}`)
        resolve(
          `Say this to your colleague, who types: /crosstalk:pair ${slot}-${words}\nIt lasts ten minutes and allows one attempt. Carry on; you will be told when they have.`,
        )
      }).then(
        (handle) => client.emit("news", `You are paired with ${handle}.`),
        (error: Error) => fail(error),
      )
    })
  },

  async invite(args, context) {
    const client = context.client()
    const { room, uses, days } = parseArgs({ args, options: { room: text, uses: text, days: text } }).values
    const options = { room, uses: numberIn(uses), days: numberIn(days) }
    await context.insist(
      `Make a link${args.length > 0 ? ` (${args.join(" ")})` : ""}? Whoever has it can pair with you.`,
    )
    return showInvitation(
      await invite(client, options),
      "`crosstalk invite`, in a terminal, says how to make that file.",
    )
  },

  async accept([typed], context) {
    const client = context.client()
    await client.connection.connect()
    const pending = client.contacts.pendingRooms().map(({ id }) => roomAddress(client.contacts, id))
    if (!typed && pending.length === 0) return "No room invitation is waiting."
    if (!typed && pending.length > 1) throw usage(`accept ${pending.join(" | ")}`)
    const room = await acceptInvitation(client, typed ?? pending.join(), (offered) =>
      context.insist(`Join ${offered.address}?\n${termsOf(offered)}`),
    )
    return `You are in ${room.address}.`
  },

  async mute([who, ...words], { client, insist }) {
    if (!who) throw usage("mute WHO [DURATION]")
    const duration = words.join(" ")
    // Another length could end it early, just as unmuting does.
    await mute(client(), who, duration, () => insist(`Change the mute of ${who} to: ${duration}?`))
    return showAttention(attentionOf(client()))
  },

  async unmute([who], { client, insist }) {
    if (!who) throw usage("unmute WHO")
    await insist(`Let mail from ${who} land again?`)
    await unmute(client(), who)
    return showAttention(attentionOf(client()))
  },

  async focus(duration, { client, insist }) {
    // Another length could end it early, just as "off" does.
    if (attentionOf(client()).focusUntil) await insist(`Change your focus to: ${duration.join(" ") || "an hour"}?`)
    await focus(client(), duration.join(" "))
    return showAttention(attentionOf(client()))
  },

  async peers(_, context) {
    const client = context.client()
    const peers = await listPeers(client)
    return showPeers(peers, (await peerOf(client, client.contacts.me)).sessions, GUTTER, client.now())
  },
}

function usage(form: string): Error {
  return badInput(`Type: /crosstalk:${form}`)
}

function numberIn(typed: string | undefined): number | undefined {
  if (typed !== undefined && !/^\d+(\.\d+)?$/.test(typed)) throw usage("invite [--room NAME] [--uses N] [--days N]")
  return typed === undefined ? undefined : Number(typed)
}
