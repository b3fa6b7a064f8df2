import { type Account, plural, type ReceivedMessage, shortened } from "@crosstalk/client"
import { badInput, SECOND_MS } from "@crosstalk/protocol"
import { type AgentSession, type Joined, within } from "@crosstalk/session"
import { explain } from "@crosstalk/text"
import type { Call, ToolResult } from "../stdio.ts"
import { parseArguments } from "./arguments.ts"
import { catalogue, type ToolName } from "./catalogue.ts"
import type { Handlers } from "./handlers.ts"
import type { Page } from "./page.ts"

const MAX_ERROR_CHARS = 10_000
const COUNT_PATIENCE_MS = SECOND_MS
/** The result of a cancelled call. Nobody sees it, so it must not consume news or mark mail as read. */
const UNSENT: ToolResult = { text: "" }

/** The account that a call began on, and the count for its closing line. */
interface Begun {
  joined: Joined
  count: Account["messages"]["count"]
}

/**
 * Runs every tool call: validates its input, adds the closing line, and marks its mail as read once the result is
 * written.
 */
export class Tools {
  readonly #handlers: Handlers
  readonly #session: AgentSession

  constructor(handlers: Handlers, session: AgentSession) {
    this.#handlers = handlers
    this.#session = session
  }

  async call(name: string, args: unknown, call: Call): Promise<ToolResult> {
    let begun: Begun | undefined
    try {
      const joined = this.#session.joined()
      begun = { joined, count: joined.account.messages.countInAdvance() }
      const page = await this.#run(joined.account, name, args, call)
      return call.over.aborted ? UNSENT : await this.#result(page, begun)
    } catch (error) {
      if (call.over.aborted) return UNSENT
      return { text: await this.#closed(shortened(explain(error), MAX_ERROR_CHARS), begun, 0), isError: true }
    }
  }

  #run(account: Account, name: string, args: unknown, call: Call): Promise<Page> {
    if (!Object.hasOwn(catalogue, name))
      throw badInput(`No such tool. There are: ${Object.keys(catalogue).join(", ")}.`)
    const input = parseArguments<unknown>(name, catalogue[name as ToolName].input, args)
    return this.#handlers[name as ToolName](account, input as never, call)
  }

  async #result(page: Page, begun: Begun): Promise<ToolResult> {
    const { joined } = begun
    const { account } = joined
    const { unattended } = this.#session
    joined.showing(page.shown ?? [])
    const unread = (messages: ReceivedMessage[] = []): ReceivedMessage[] =>
      messages.filter(({ delivery }) => !account.messages.hasRead(delivery))
    const [finished, skimmed] = [unread(page.finished), unread(page.skimmed)]
    const consume = (messages: ReceivedMessage[], manner: { skimmed?: boolean }): void => {
      if (messages.length === 0) return
      const ids = messages.map(({ delivery }) => delivery)
      account.messages.markRead(ids, { ...manner, unattended })
      if (unattended) account.attention.away.add(messages.filter(({ standing }) => standing !== "self"))
      joined.wasRead(ids)
    }
    return {
      text: await this.#closed(page.text, begun, finished.length + skimmed.length),
      image: page.image,
      afterWrite() {
        page.afterWrite?.()
        consume(finished, {})
        consume(skimmed, { skimmed: true })
      },
    }
  }

  /** Adds the line that ends every result. In a host with no hooks, it is the only sign of new mail. */
  async #closed(text: string, begun: Begun | undefined, beingRead: number): Promise<string> {
    if (!begun) return `${text}\n[crosstalk: not connected]`
    const { account } = begun.joined
    const count = await within(COUNT_PATIENCE_MS, begun.count())
    const here = Math.max(0, (count?.here ?? 0) - beingRead)
    const elsewhere = count ? Math.max(0, count.here + count.elsewhere - beingRead - here) : 0
    const { role, project } = account.profile
    const invitations = account.rooms.pending().length
    const facts = [
      [`you are ${account.handle}/${account.session?.name}`, role && `role ${role}`, project && `project ${project}`]
        .filter(Boolean)
        .join(", "),
      count ? `${here} unread` : "unread count unknown: not connected to the relay",
      elsewhere > 0 && `${elsewhere} more for other sessions (all=true takes them)`,
      invitations > 0 && `${plural(invitations, "room invitation")} pending`,
    ]
    return [text, ...this.#session.newsForModel(), `[${facts.filter(Boolean).join("; ")}]`].join("\n")
  }
}
