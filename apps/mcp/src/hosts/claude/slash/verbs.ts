import { dirname } from "node:path"
import { parseArgs } from "node:util"
import { type Account, Accounts, joinByLink, suggestedName, vouchedInstaller } from "@crosstalk/client"
import { homePath } from "@crosstalk/client/home"
import { badInput, parseLink, parseRelayUrl } from "@crosstalk/protocol"
import {
  explain,
  GUTTER,
  joiningTerms,
  joinRoomQuestion,
  showAttention,
  showInvitation,
  showJoined,
  showPeers,
} from "@crosstalk/text"
import { installedIn } from "../../../plugin/installed.ts"
import type { SLASH_COMMANDS } from "../names.ts"

export interface CommandContext {
  home: string
  folder: string
  /** Throws the reason if there is no identity to use. */
  account(): Account
  /** Throws unless the human says yes in a dialog. A model can schedule a prompt, so typing alone is no consent. */
  insist(question: string): Promise<void>
}

type Verb = (words: string[], context: CommandContext) => Promise<string>

const text = { type: "string" } as const

export const VERBS: Record<(typeof SLASH_COMMANDS)[number], Verb> = {
  async join(args, { home, folder, account, insist }) {
    const { values, positionals } = parseArgs({ args, options: { name: text, relay: text }, allowPositionals: true })
    if (positionals.length === 0) throw usage('join LINK [--name "Your Name"]')
    const link = parseLink(positionals.join(" "))
    if (values.relay) link.relay = parseRelayUrl(values.relay, "--relay")
    const name = values.name ?? (await suggestedName(folder))
    const joined = await joinByLink(new Accounts(home).at(folder).home, link, {
      consent(offer) {
        const { terms, question = `Join ${link.relay}?` } = joiningTerms(offer, name)
        return insist([question, ...terms].join("\n"))
      },
      name: async () => name,
      withAccount: (work) => work(account()),
    })
    const next = joined.peer ? `say "tell ${joined.peer} I have joined"` : "invite a colleague: /crosstalk:invite"
    return `${showJoined(joined)}\nNext, ${next}`
  },

  async pair(words, context) {
    const account = context.account()
    if (words.length > 0) {
      await context.insist(`Pair with whoever gave you the code ${words.join("-")}?`)
      return `You are paired with ${await account.peers.pair(words.join(" "))}.`
    }
    await context.insist("Make a code? Whoever you say it to can pair with you.")
    // The command returns as soon as there is a code. The outcome follows as news.
    return new Promise((resolve, reject) => {
      let fail: (error: Error) => void = reject
      account.peers
        .offerPairing(async ({ slot, words }) => {
          fail = (error) => account.emit("news", `The pairing failed. ${explain(error)}`)
          resolve(
            `Say this to your colleague, who types: /crosstalk:pair ${slot}-${words}\nIt lasts ten minutes and allows one attempt. Carry on; you will be told when they have.`,
          )
        })
        .then(
          (handle) => account.emit("news", `You are paired with ${handle}.`),
          (error: Error) => fail(error),
        )
    })
  },

  async invite(args, context) {
    const account = context.account()
    const { room, uses, days } = parseArgs({ args, options: { room: text, uses: text, days: text } }).values
    const options = { room, uses: numberIn(uses), days: numberIn(days) }
    await context.insist(
      `Make a link${args.length > 0 ? ` (${args.join(" ")})` : ""}? Whoever has it can pair with you.`,
    )
    const invitation = await account.peers.invite(options)
    const bundle = installedIn(homePath(context.home, "claudePlugin"))?.bundle
    return showInvitation(
      invitation,
      vouchedInstaller(bundle && dirname(bundle), invitation.served),
      "`crosstalk invite`, in a terminal, says how to make that file.",
    )
  },

  async accept([typed], context) {
    const account = context.account()
    await account.refresh()
    const pending = account.rooms.pending().map(({ address }) => address)
    if (!typed && pending.length === 0) return "No room invitation is waiting."
    if (!typed && pending.length > 1) throw usage(`accept ${pending.join(" | ")}`)
    const room = await account.rooms.accept(typed ?? pending.join(), (offered) =>
      context.insist(joinRoomQuestion(offered)),
    )
    return `You are in ${room.address}.`
  },

  async mute([who, ...words], { account, insist }) {
    if (!who) throw usage("mute WHO [DURATION]")
    const duration = words.join(" ")
    // A new duration could shorten the current mute, so it needs consent, as unmuting does.
    await account().attention.mute(who, duration, () => insist(`Change the mute of ${who} to: ${duration}?`))
    return showAttention(account().attention.view())
  },

  async unmute([who], { account, insist }) {
    if (!who) throw usage("unmute WHO")
    await insist(`Let mail from ${who} land again?`)
    await account().attention.unmute(who)
    return showAttention(account().attention.view())
  },

  async focus(duration, { account, insist }) {
    // A new duration could shorten the current focus, so it needs consent, as "off" does.
    if (account().attention.view().focusUntil) await insist(`Change your focus to: ${duration.join(" ") || "an hour"}?`)
    await account().attention.focus(duration.join(" "))
    return showAttention(account().attention.view())
  },

  async peers(_, context) {
    const account = context.account()
    const { peers, me } = await account.peers.list()
    return showPeers(peers, me.sessions, GUTTER, account.now())
  },
}

function usage(form: string): Error {
  return badInput(`Type: /crosstalk:${form}`)
}

function numberIn(typed: string | undefined): number | undefined {
  if (typed !== undefined && !/^\d+(\.\d+)?$/.test(typed)) throw usage("invite [--room NAME] [--uses N] [--days N]")
  return typed === undefined ? undefined : Number(typed)
}
