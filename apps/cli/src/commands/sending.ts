import { isAbsolute, resolve } from "node:path"
import { type Account, type Override, parseToken, type SliceRequest, sendAsBot, type Unsent } from "@crosstalk/client"
import { botToken } from "@crosstalk/client/settings"
import { badInput, type Intent, type Outcome, Refused, type Topic } from "@crosstalk/protocol"
import { showDecided, showMessage, showSent, showSource, showUnanswered } from "@crosstalk/text"
import { folderFor, isAgentShell, requireNoOpenHandoff } from "../calling-session.ts"
import { accounts } from "../chosen-account.ts"
import { messageJson } from "../message-json.ts"
import { textFromStandardInput } from "../standard-input.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

interface SliceFlags {
  diff?: string | boolean
  file?: string[]
  folder?: string
}

interface SendFlags extends SliceFlags {
  intent?: Intent
  replyTo?: string
  thread?: string
  topic?: Topic
}

type Text = string | undefined

export function sendMessage(terminal: Terminal, to: string, text: Text, flags: SendFlags): Promise<void> {
  const token = botToken()
  if (token) return sendWithToken(terminal, token, to, text, flags)
  return withAccount(terminal, async (account) => {
    const { intent, replyTo, thread, topic } = flags
    const sent = await account.messages.send({
      to,
      intent,
      replyTo,
      thread,
      topic,
      ...(await draftOf(account, terminal, text, flags)),
    })
    await terminal.result(sent, showSent(sent))
  })
}

export function unsend(terminal: Terminal, id: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const unsent = await account.messages.unsend(id)
    await terminal.result(unsent, showUnsent(unsent))
  })
}

async function sendWithToken(
  terminal: Terminal,
  token: string,
  to: string,
  text: Text,
  flags: SendFlags,
): Promise<void> {
  const { intent, replyTo, thread, topic } = flags
  if (replyTo) throw new Refused({ code: "bot_forbidden" })
  if (terminal.account !== undefined) throw badInput("Not sent: CROSSTALK_TOKEN is set. Unset it to send with --as.")
  const draft = await draftOf(undefined, terminal, text, flags)
  const other = accounts.accountBeyond(parseToken(token).relayId, draft.folder)
  if (other) throw badInput(`Not sent: this repository is on your account ${other}, and the bot is on another relay.`)
  // A build's log is usually ignored by git, or outside the checkout. Whoever wrote the script has named it.
  const humanAgrees = async (): Promise<true | undefined> => !isAgentShell || undefined
  const slices = draft.slices.map((slice) => (slice.kind === "file" ? { ...slice, humanAgrees } : slice))
  const sent = await sendAsBot(token, { to, intent, thread, topic, ...draft, slices })
  await terminal.result(sent, showSent(sent))
}

export function askQuestion(
  terminal: Terminal,
  to: string,
  text: Text,
  flags: SliceFlags & { timeout?: number },
): Promise<void> {
  const over = new AbortController()
  return withAccount(terminal, async (account) => {
    let announced = false
    const onProgress = (_waited: number, timeout: number): void => {
      if (!announced) terminal.aside(`Asked. Waiting up to ${timeout} s; the question stays open if you stop.`)
      announced = true
      terminal.progress("Waiting for the answer")
    }
    const waiting = { timeoutSeconds: flags.timeout, over: over.signal, onProgress }
    const asked = await account.messages.ask({ to, ...(await draftOf(account, terminal, text, flags)) }, waiting)
    if (!("answer" in asked))
      return terminal.result(
        { ...asked.sent, answer: null, why: asked.why, passedOn: asked.passedOn, peer: asked.peer },
        showUnanswered(asked, account.now()),
      )
    const { fence } = terminal
    await terminal.result(
      { ...asked.sent, answer: messageJson(asked.answer) },
      [...fence.caution, showMessage(asked.answer, fence)].join("\n"),
    )
    await account.messages.markRead([asked.answer.delivery])
  }).finally(() => over.abort())
}

export function answerItem(
  terminal: Terminal,
  messageId: string,
  text: Text,
  flags: SliceFlags & { outcome?: Outcome },
): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { outcome = "answer" } = flags
    const draft = await draftOf(account, terminal, text ?? (outcome === "answer" ? undefined : ""), flags)
    const sent = await account.messages.answer({
      messageId,
      outcome,
      noDiff: flags.diff === false,
      ...draft,
      // Work goes back from the worktree in which it was taken, unless another is named.
      folder: flags.folder && draft.folder,
      consent: ({ from }) => terminal.insist(`Accept this handoff from ${from}?`),
    })
    await terminal.result(sent, showSent(sent))
  })
}

export function handOver(
  terminal: Terminal,
  to: string,
  goal: Text,
  flags: SliceFlags & { done?: string; left?: string; files?: string[] },
): Promise<void> {
  return withAccount(terminal, async (account) => {
    const { done, left, files, diff, file } = flags
    if (!flags.folder && diff !== false) requireNoOpenHandoff(account)
    const alsoDiff = file !== undefined && !!(await account.workspace.place()).repo
    const draft = await draftOf(account, terminal, goal, { ...flags, diff: diff ?? alsoDiff }, diff !== false)
    const sent = await account.messages.handOff({
      to,
      done,
      left,
      files,
      ...draft,
      noDiff: diff === false,
    })
    await terminal.result(sent, showSent(sent))
  })
}

export function recordDecision(
  terminal: Terminal,
  text: Text,
  flags: { rationale?: string; supersedes?: string; tell?: string; folder?: string },
): Promise<void> {
  return withAccount(terminal, async (account) => {
    const decided = await account.messages.decide({
      ...flags,
      ...(await draftOf(account, terminal, text, flags, true)),
    })
    await terminal.result(decided, showDecided(decided))
  })
}

/** `carriesWork`: the command reads the checkout even with no slices. A bot has no `account`. */
async function draftOf(
  account: Account | undefined,
  terminal: Terminal,
  text: Text,
  { diff, file = [], folder }: SliceFlags,
  carriesWork = false,
): Promise<{ text: string; slices: SliceRequest[]; folder: string; override: Override }> {
  // In `--diff -`, the dash is the text.
  const ref = typeof diff === "string" && diff !== "-" ? diff : undefined
  if (text === undefined && ref && /\s/.test(ref))
    throw badInput("Not sent: --diff took your text for a ref. Put the text before --diff.")
  // A model can give its shell a terminal, but that shell still has its host's variables.
  const humanAgrees = async (question: string): Promise<boolean | undefined> =>
    isAgentShell ? undefined : terminal.humanAnswers(question)
  const slices: SliceRequest[] = file.map((path) => ({ kind: "file", path, humanAgrees }))
  if (diff) slices.unshift({ kind: "diff", ref })
  const readsCheckout = carriesWork || !!diff || file.some((path) => !isAbsolute(path))
  const from = account ? folderFor(account, folder, readsCheckout) : resolve(folder ?? "")
  const words = text === undefined || text.trim() === "-" ? await textFromStandardInput() : text
  if (slices.length > 0) terminal.progress("Scanning and sealing attachments")
  const override: Override = async (findings, source) => {
    const lines = ["This looks as if it holds a secret:", ...findings, ...(source ? [showSource(source)] : [])]
    return (await humanAgrees(`${lines.join("\n")}\nGo on anyway?`)) === true
  }
  return { text: words, slices, folder: from, override }
}

function showUnsent({ id, queued, deletedFor, readBy, state }: Unsent): string {
  if (queued) return `id=${id} had not left this machine, and is deleted.`
  if (deletedFor.length + readBy.length === 0) return `id=${id} had already expired, and nobody had read it.`
  const waits = state === "open" || state === "accepted"
  return [
    deletedFor.length > 0
      ? `id=${id} is deleted for ${deletedFor.join(", ")}, who had not read it. A preview, as on the inbox page or in a search, leaves no receipt.`
      : `Too late: id=${id} is deleted for nobody.`,
    readBy.length > 0 &&
      `Already read by ${readBy.join(", ")}, who can still see it. If it held a secret, change that secret.`,
    waits && `It is still ${state}. To end it: crosstalk answer ${id} --outcome withdraw`,
  ]
    .filter(Boolean)
    .join("\n")
}
