import { isatty } from "node:tty"
import type { News } from "@crosstalk/client"
import { harmless, harmlessJson } from "@crosstalk/client/harmless"
import { failure } from "@crosstalk/protocol"
import { errorFields, explain, showNews } from "@crosstalk/text/explain"
import { type Fence, freshFence, GUTTER } from "@crosstalk/text/fence"
import { Progress } from "./progress.ts"
import { sandboxFix } from "./sandbox.ts"

export interface CommonFlags {
  json?: boolean
  yes?: boolean
  as?: string
}

/** Asked by number, since `process.stdin` and `process.stderr` each open a stream. */
const [STDIN, STDERR] = [0, 2]

/** One progress line, shared by every `Terminal` of the process. */
const progress = new Progress()

/** A command's output and prompts. */
export class Terminal {
  readonly json: boolean
  /** The account that `--as` names. */
  readonly account: string | undefined
  readonly interactive = isatty(STDIN) && isatty(STDERR)
  readonly piped = !process.stdout.isTTY
  /** Piped output may well be read by a model. */
  readonly fence: Fence = this.piped ? freshFence() : GUTTER
  readonly asideFence: Fence = isatty(STDERR) ? GUTTER : freshFence()
  readonly #yes: boolean

  constructor({ json = false, yes = false, as }: CommonFlags) {
    this.account = as
    this.json = json
    this.#yes = yes
  }

  get canAsk(): boolean {
    return this.interactive && !this.#yes
  }

  /** Shows on a terminal until the next output or question. */
  progress(label: string): void {
    progress.show(harmless(label))
  }

  during<Value>(label: string, work: Promise<Value>): Promise<Value> {
    this.progress(label)
    return work.finally(() => progress.clear())
  }

  /** Resolves once the text has left this process. */
  write(text: string): Promise<void> {
    progress.clear()
    return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())))
  }

  result(value: unknown, text: string): Promise<void> {
    const worded = (_: string, each: unknown): unknown => (each instanceof Error ? explain(each, this.fence) : each)
    return this.write(`${this.json ? harmlessJson(value, worded) : text}\n`)
  }

  /** Reports the error on standard error, and with `--json` as the result too. */
  async failure(error: unknown, isUsage: boolean): Promise<void> {
    // The argument parser prints its own errors.
    if (!isUsage) this.explain(error)
    const fields = { ...errorFields(error, this.fence), ...(isUsage && { code: "usage" }) }
    const fix = sandboxFix(fields.code)
    if (fix) this.aside(fix)
    // Standard output may be what failed. The error is already on standard error.
    if (this.json) await this.result({ error: fields }, "").catch(() => {})
  }

  explain(error: unknown): void {
    this.aside(explain(error, this.asideFence))
  }

  news(news: News): void {
    this.aside(showNews(news, this.asideFence))
  }

  /** Goes to standard error, so that it never mixes with a result. */
  aside(text: string): void {
    progress.clear()
    console.error(harmless(text))
  }

  /** With no terminal and no `--yes`, the answer is no. */
  async agrees(question: string): Promise<boolean> {
    return this.#yes || this.humanAgrees(question, true)
  }

  /** A confirmation that `--yes` cannot skip. */
  async humanAgrees(question: string, initialValue = false): Promise<boolean> {
    return (await this.humanAnswers(question, initialValue)) === true
  }

  /** Undefined if there is nobody to ask, or they cancel. */
  async humanAnswers(question: string, initialValue = false): Promise<boolean | undefined> {
    if (!this.interactive) return undefined
    progress.clear()
    const { confirm } = await import("@clack/prompts")
    const answer = await confirm({ message: harmless(question), initialValue, output: process.stderr })
    return typeof answer === "boolean" ? answer : undefined
  }

  async insist(question: string): Promise<void> {
    if (await this.agrees(question)) return
    throw failure(
      "not_agreed",
      this.interactive
        ? "Cancelled; nothing was changed."
        : `${question} There is no terminal to ask on: pass --yes to agree.`,
    )
  }

  async askFor(
    question: string,
    suggestion: string,
    problemWith: (answer: string) => string | undefined,
  ): Promise<string> {
    progress.clear()
    const { text } = await import("@clack/prompts")
    const validate = (answer = ""): string | undefined => problemWith(answer || suggestion)
    const answer = await text({
      message: question,
      placeholder: suggestion,
      defaultValue: suggestion,
      validate,
      output: process.stderr,
    })
    if (typeof answer !== "string") throw failure("not_agreed", "Cancelled; nothing was changed.")
    return answer
  }
}
