/** Every verb of an account, by group. This is the one place that says which of them need the relay. */

import type { Message } from "@crosstalk/protocol"
import { adminInvite, backUp, listEveryone, promote, removePerson } from "../admin/admin.ts"
import { attentionOf, focus, hide, mute, quiet, setBudgets, unmute } from "../attention/attention.ts"
import { distrust, listTrust, trust } from "../attention/trust.ts"
import { createBot, listBots, removeBot } from "../bots/manage.ts"
import type { Code } from "../codes/code.ts"
import { catchTransient } from "../connection/transient.ts"
import { giveVerdict, pendingApprovals, requestApproval } from "../devices/approvals.ts"
import { devicesOf, leave, phraseMakers, removeDevice } from "../devices/devices.ts"
import { answer, reply } from "../messages/answer.ts"
import { ask } from "../messages/ask.ts"
import { withContext } from "../messages/context.ts"
import { Conversations } from "../messages/conversations.ts"
import { decide } from "../messages/decide.ts"
import { handOff } from "../messages/handoff.ts"
import { openItems, search, thread } from "../messages/history.ts"
import { HistoryFollower } from "../messages/history-follower.ts"
import { receipts } from "../messages/receipts.ts"
import { send } from "../messages/send.ts"
import { take } from "../messages/take.ts"
import { downloadSlice } from "../messages/transfer.ts"
import { unsend } from "../messages/unsend.ts"
import { watch } from "../messages/watch.ts"
import { invite, listLinks, revokeLink, useLink } from "../peers/links.ts"
import { unpair } from "../peers/unpair.ts"
import { disownEmail } from "../presence/own-emails.ts"
import { listPeers } from "../presence/peers.ts"
import { continueRoom } from "../rooms/continuation.ts"
import {
  acceptInvitation,
  createRoom,
  declineInvitation,
  inviteToRoom,
  knownRooms,
  leaveRoom,
  listRooms,
  pendingRooms,
  promoteInRoom,
  removeFromRoom,
} from "../rooms/rooms.ts"
import { AwayLog } from "../store/away.ts"
import { NoticeLog } from "../store/notice-log.ts"
import type { Parts } from "./assemble.ts"

const loadCodes = () => import("../codes/index.ts")
const loadRecovery = () => import("../devices/recovery-phrase.ts")

type ShowCode = (code: Code) => Promise<void>
type Verb<Args extends unknown[], Result> = (parts: Parts, ...args: Args) => Result
type Consent<Terms> = (terms: Terms) => Promise<unknown>

export type Verbs = ReturnType<typeof verbsOn>

export function verbsOn(parts: Parts) {
  const { connection, contacts, inbox } = parts
  /** For a verb that needs no relay, or handles being offline itself, as a send does by queueing. */
  const bound =
    <Args extends unknown[], Result>(verb: Verb<Args, Result>) =>
    (...args: Args): Result =>
      verb(parts, ...args)
  const online =
    <Args extends unknown[], Result>(verb: Verb<Args, Result | Promise<Result>>) =>
    async (...args: Args): Promise<Result> => {
      await connection.connect()
      return verb(parts, ...args)
    }
  /** The connection may drop while a human answers, so it is checked again after their consent. */
  const consented = <Subject, Terms, Result>(verb: Verb<[Subject, Consent<Terms>], Promise<Result>>) =>
    online((_, subject: Subject, consent: Consent<Terms>) =>
      verb(parts, subject, (terms) => consent(terms).then(() => connection.connect())),
    )
  /** For a verb that works offline, but has fresher data when connected. */
  const preferablyOnline =
    <Args extends unknown[], Result>(verb: Verb<Args, Result | Promise<Result>>) =>
    async (...args: Args): Promise<Result> => {
      await connection.connect().catch(catchTransient)
      return verb(parts, ...args)
    }

  return {
    messages: {
      send: bound(send),
      reply: bound(reply),
      ask: bound(ask),
      answer: bound(answer),
      handOff: bound(handOff),
      take: bound(take),
      decide: bound(decide),
      receipts: bound(receipts),
      unsend: bound(unsend),

      unread: inbox.unread.bind(inbox),
      count: inbox.count.current,
      countInAdvance: () => inbox.count.inAdvance(),
      leftUnread: () => inbox.count.left(),
      get: inbox.get.bind(inbox),
      withContext: bound(withContext),
      slice: online((_, message: Message, index: number) => downloadSlice(connection, message, index)),
      history: inbox.history.bind(inbox),
      open: bound(openItems),
      search: bound(search),
      thread: bound(thread),
      watch: bound(watch),
      follow: () => new HistoryFollower(parts),
      conversations: new Conversations(parts),

      markRead: inbox.consume.bind(inbox),
      markNoticed: inbox.noticed.bind(inbox),
      hasRead: inbox.hasRead.bind(inbox),
      hasReadMessage: inbox.hasReadMessage.bind(inbox),
      settled: inbox.settled.bind(inbox),
    },
    peers: {
      list: online(listPeers),
      handleOf: contacts.handleOf.bind(contacts),
      has: contacts.isPeer.bind(contacts),
      standingOf: contacts.standingOf.bind(contacts),
      invite: online(invite),
      links: online(listLinks),
      revokeLink: online(revokeLink),
      useLink: consented(useLink),
      offerPairing: online(async (_, show: ShowCode) => (await loadCodes()).offerPairing(parts, show)),
      pair: online(async (_, code: string) => (await loadCodes()).pairByCode(parts, code)),
      unpair: consented(unpair),
      disownEmail: online(disownEmail),
    },
    rooms: {
      list: online(listRooms),
      /** These two are as of the last sync. */
      known: bound(knownRooms),
      pending: bound(pendingRooms),
      create: online(createRoom),
      invite: online(inviteToRoom),
      accept: consented(acceptInvitation),
      decline: online(declineInvitation),
      leave: online(leaveRoom),
      remove: online(removeFromRoom),
      promote: consented(promoteInRoom),
      continue: consented(continueRoom),
    },
    bots: { create: online(createBot), list: online(listBots), remove: online(removeBot) },
    attention: {
      rules: () => parts.attention.current,
      view: bound(attentionOf),
      mute: online(mute),
      unmute: online(unmute),
      focus: online(focus),
      quiet: online(quiet),
      hide: online(hide),
      setBudgets: online(setBudgets),
      trust: preferablyOnline(trust),
      distrust: bound(distrust),
      trusted: preferablyOnline(listTrust),
      trustLevels: () => parts.trust.levels(),
      notices: new NoticeLog(parts.home),
      away: new AwayLog(parts.home),
    },
    devices: {
      list: online(() => devicesOf(contacts)),
      offerLink: online(async (_, show: ShowCode) => (await loadCodes()).offerDeviceLink(parts, show)),
      remove: consented(removeDevice),
      phraseMakers: online(() => phraseMakers(contacts)),
      makePhrase: online(async () => (await loadRecovery()).makePhrase(parts)),
      leave: bound(leave),
    },
    approvals: {
      request: bound(requestApproval),
      pending: online(pendingApprovals),
      answer: online(giveVerdict),
      /** Resolves when the list of approvals may have changed. */
      changed: (atMostMs: number) => connection.next("approvals_changed", atMostMs),
    },
    admin: {
      people: online(listEveryone),
      invite: consented(adminInvite),
      promote: consented(promote),
      remove: consented(removePerson),
      backUp: online(backUp),
    },
  }
}
