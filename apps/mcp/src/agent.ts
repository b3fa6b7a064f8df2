import { Client, checkSendRules, Desktop, keepGlance, loadLazyParts, type Status } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { badInput, SECOND_MS } from "@crosstalk/protocol"
import { runCommand } from "./commands/slash.ts"
import { serveAsApprover } from "./host/approver.ts"
import { isHeadless } from "./host/claude.ts"
import { Conversation } from "./host/conversation.ts"
import { answerHook } from "./host/hooks.ts"
import { probeState } from "./host/probe.ts"
import { Prompts } from "./host/prompts.ts"
import { Turn } from "./host/turn.ts"
import { watchForOutage } from "./outage.ts"
import type { Call, HostLine, ToolResult } from "./stdio.ts"
import type { Timing } from "./timing.ts"
import { HOOK_TOOL } from "./tools/catalogue.ts"
import { toolHandlers } from "./tools/handlers.ts"
import { Tools } from "./tools/tools.ts"
import { Announcer } from "./wake/announcer.ts"
import { ChannelWaker, HookWaker, type Waker } from "./wake/wakers.ts"
import { within } from "./within.ts"

const CLOSING_PATIENCE_MS = SECOND_MS / 2

await loadLazyParts()

interface Joined {
  client: Client
  waker: Waker
  announcer: Announcer
  glance: ReturnType<typeof keepGlance>
  stopWatching(): void
}

/** One host session's side of crosstalk. It outlives a missing identity and a missing relay: a host never restarts it. */
export class Agent {
  readonly #settings: Settings
  readonly #timing: Timing
  readonly #line: HostLine
  readonly #turn = new Turn()
  readonly #conversation = new Conversation()
  readonly #prompts: Prompts | undefined
  readonly #tools: Tools
  readonly #calls = new Set<Promise<unknown>>()
  readonly #news: string[] = []
  /** The news of queued mail, which the model was told would go out. */
  readonly #outboxNews: string[] = []
  readonly #desktop: Desktop
  #hooked = false
  #joined: Joined | undefined
  #identityPoll: NodeJS.Timeout | undefined
  #probe: NodeJS.Timeout | undefined

  constructor(settings: Settings, line: HostLine, timing: Timing) {
    this.#settings = settings
    this.#line = line
    this.#timing = timing
    this.#prompts = settings.approvals && new Prompts(settings.home, settings.host.pid)
    this.#desktop = new Desktop(settings.home, settings.searchPath)
    this.#tools = new Tools(toolHandlers(this.#turn, this.#conversation, timing.foregroundMs), {
      turn: this.#turn,
      client: () => this.#client(),
      takeNews: () => this.#newsForModel(),
      onRead: (ids) => {
        this.#joined?.announcer.forget(ids)
        this.#joined?.glance.refresh()
      },
    })
    this.#awaitIdentity()
  }

  async call(name: string, args: unknown, context: Call): Promise<ToolResult> {
    if (name === HOOK_TOOL) return { text: JSON.stringify(await this.#hook(args, context)) }
    const call = this.#tools.call(name, args, context)
    this.#calls.add(call)
    return call.finally(() => this.#calls.delete(call))
  }

  /** Sends that are under way end up on the relay or in the outbox. */
  async close(): Promise<void> {
    clearTimeout(this.#identityPoll)
    clearTimeout(this.#probe)
    const { client, waker, announcer, glance, stopWatching } = this.#joined ?? {}
    stopWatching?.()
    glance?.close()
    announcer?.close()
    waker?.close()
    await within(
      CLOSING_PATIENCE_MS,
      Promise.all(this.#calls)
        .then(() => new Promise(setImmediate))
        .then(() => client?.inbox.settled()),
    )
    await client?.close()
    await Promise.all(this.#calls)
  }

  /** Hooks show news to the human. In a host without them, only the model can pass it on. */
  #newsForModel(): string[] {
    const ofOutbox = this.#outboxNews.splice(0)
    return this.#hooked ? ofOutbox : this.#news.splice(0)
  }

  #awaitIdentity(): void {
    try {
      this.#client()
    } catch {
      // The tools say what is wrong. Joining in another terminal brings this session online with no restart.
      this.#identityPoll = setTimeout(() => this.#awaitIdentity(), this.#timing.identityPollMs)
    }
  }

  #client(): Client {
    if (this.#joined) return this.#joined.client
    const { home, folder, host } = this.#settings
    checkSendRules(this.#settings.session)
    const client = new Client({ home, folder, session: this.#settings.session, patienceMs: this.#timing.patienceMs })
    const waker = this.#waker()
    const turn = this.#turn
    turn.wakeable ||= waker.ready
    const session = client.attend((): Status => {
      return {
        state: turn.state,
        wakeable: turn.wakeable,
        headless: isHeadless(host),
        promptedAt: turn.promptedAt,
        overBudget: this.#joined?.announcer.gate.overBudget ?? [],
      }
    })
    session.movers = () => [...turn.movers]
    serveAsApprover(client, this.#line.askHuman)
    client.on("news", (line) => {
      this.#news.push(line)
      if (turn.state === "idle") waker.nudge()
    })
    client.outbox.on("news", (line) => this.#outboxNews.push(line))
    this.#joined = {
      client,
      waker,
      announcer: new Announcer(client, session, turn, waker, this.#timing),
      glance: keepGlance(client),
      stopWatching: watchForOutage(client, this.#timing.outageMs),
    }
    this.#desktop.follow(client, session)
    this.#follow(host.conversation)
    return client
  }

  #follow(conversation: string | undefined): void {
    if (!this.#joined) return
    this.#conversation.became(this.#joined.client, conversation).catch((error: Error) => {
      this.#news.push(`This conversation's earlier registration could not be restored. ${error.message}`)
    })
  }

  #waker(): Waker {
    const { wake, home, host } = this.#settings
    if (wake === "channel") return new ChannelWaker(this.#line.sendOnChannel)
    if (wake !== "hooks")
      throw badInput('CROSSTALK_WAKE must be "hooks" or "channel". Fix it and restart this session.')
    return new HookWaker(home, host.pid, () => {
      if (this.#turn.wakeable) return
      this.#turn.wakeable = true
      this.#changed()
    })
  }

  async #hook(args: unknown, call: Call): Promise<object> {
    this.#hooked = true
    const output = await answerHook(args, {
      turn: this.#turn,
      prompts: this.#prompts,
      client: this.#joined?.client,
      announcer: this.#joined?.announcer,
      onConversation: (id) => this.#follow(id),
      tell: (line) => this.#news.push(line),
      publish: async () => this.#joined?.client.session?.publish(),
      takeNews: () => this.#news.splice(0),
      peekNews: () => this.#news,
      runCommand: (name, typed) => this.#command(name, typed, call),
    })
    this.#probeLater()
    return output
  }

  async #command(name: string, typed: string, { confirm }: Call): Promise<string | undefined> {
    const { home, folder } = this.#settings
    const insist = async (question: string): Promise<void> => {
      if (!(await confirm(question))) throw badInput("You did not accept, so nothing was changed.")
    }
    const result = await runCommand(name, typed, { home, folder, insist, client: () => this.#client() })
    this.#joined?.glance.refresh()
    return result
  }

  /** `stalled`: the human has been told of the dialog that is open. */
  #probeLater(stalled = false): void {
    clearTimeout(this.#probe)
    this.#probe = undefined
    if (this.#turn.state === "idle" || !this.#joined) return
    const timer = setTimeout(async () => {
      const state = await probeState(this.#settings)
      // A hook that came meanwhile knows better.
      if (this.#probe !== timer) return
      this.#turn.state = state ?? this.#turn.state
      if (state && state !== "waiting") this.#prompts?.allSettled()
      this.#changed()
      const waiting = this.#turn.state === "waiting"
      if (waiting && !stalled && this.#joined)
        this.#desktop.stalledDialog(this.#joined.client, [...this.#turn.movers]).catch(() => {})
      this.#probeLater(waiting)
    }, this.#timing.probeMs).unref()
    this.#probe = timer
  }

  #changed(): void {
    this.#joined?.client.session?.publish().then(() => this.#joined?.announcer.wakeIfDue())
  }
}
