import { PassThrough } from "node:stream"
import type { Peer, Sent } from "@crosstalk/client"
import { Account, joinRelay, type ReceivedMessage } from "@crosstalk/client"
import { assemble, type Parts } from "@crosstalk/client/parts"
import { readSettings } from "@crosstalk/client/settings"
import { serve } from "@crosstalk/mcp"
import { parseLink } from "@crosstalk/protocol"
import { TIMING, type Timing } from "@crosstalk/session/timing"
import { onTestFinished } from "vitest"
import { Host } from "./mcp.ts"
import { scratchFolder } from "./scratch.ts"

export interface SessionOptions {
  folder?: string
  name?: string
  wake?: "hooks" | "channel"
  headless?: boolean
  env?: Record<string, string>
  timing?: Partial<Timing>
  roots?: string[]
}

export type TestSession = Host & { close(): Promise<void> }

/** Someone with a home folder, who uses the client directly or opens MCP sessions, all in this process. */
export class Person {
  readonly home: string
  readonly account: Account
  /** For tests that look inside, or play a client that breaks the rules. */
  readonly parts: Parts

  static async join(link: string, name: string, home = scratchFolder("home")): Promise<Person> {
    await joinRelay(home, parseLink(link), async () => name)
    return new Person(home)
  }

  constructor(home: string, folder = scratchFolder("desk")) {
    this.home = home
    this.parts = assemble({ home, folder })
    this.account = new Account(this.parts)
    onTestFinished(() => this.account.close())
  }

  get id(): string {
    return this.parts.membership.person
  }

  /** The same person, in another process and perhaps another folder. */
  again(folder?: string): Person {
    return new Person(this.home, folder)
  }

  async invite(options?: Parameters<Account["peers"]["invite"]>[0]): Promise<string> {
    return (await this.account.peers.invite(options)).link
  }

  send(to: string, text: string, more: Partial<Parameters<Account["messages"]["send"]>[0]> = {}): Promise<Sent> {
    return this.account.messages.send({ to, text, ...more })
  }

  async peek(all = false): Promise<ReceivedMessage[]> {
    const messages: ReceivedMessage[] = []
    for await (const received of this.parts.inbox.unread(all)) messages.push(received)
    return messages
  }

  async readTexts(all = false): Promise<string[]> {
    const messages = await this.peek(all)
    await this.parts.inbox.consume(messages.map(({ delivery }) => delivery))
    return messages.map(({ message }) => message.content.text)
  }

  async statusOf(id: string): Promise<string | undefined> {
    return (await this.account.messages.receipts(id)).messages[0]?.recipients[0]?.status
  }

  peers(): Promise<Peer[]> {
    return this.account.peers.list().then(({ peers }) => peers)
  }

  /** Resolves once the relay knows the session. Notices come on the channel unless `wake` says otherwise. */
  async session({
    folder = scratchFolder("desk"),
    name,
    wake = "channel",
    headless,
    env,
    timing,
    roots,
  }: SessionOptions = {}): Promise<TestSession> {
    const settings = readSettings(this.home, {
      CLAUDE_PROJECT_DIR: folder,
      CROSSTALK_SESSION_NAME: name,
      CROSSTALK_WAKE: wake,
      CLAUDE_CODE_ENTRYPOINT: headless ? "sdk-cli" : undefined,
      ...env,
    })
    const [input, output] = [new PassThrough(), new PassThrough()]
    const served = serve(settings, { input, output }, new AbortController().signal, { ...TIMING, ...timing })
    const close = (): Promise<void> => {
      input.end()
      return served
    }
    onTestFinished(close)
    const host = await new Host().connect(output, input, roots)
    await host.call("peers")
    return Object.assign(host, { close })
  }
}
