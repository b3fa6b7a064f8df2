interface Unanswered<Form> {
  inputRequests: Record<string, { method: "elicitation/create"; params: Form }>
  requestState: string
}

/**
 * The dialogs of one call from a stateless host, to which a server can send no request. A dialog with no answer yet
 * fails, so the tool refuses and changes nothing. The host gets the dialog in place of that refusal, shows it, and
 * makes the call again with the answer. Earlier answers travel in `requestState`, so an abandoned call leaves nothing.
 */
export class RetryDialogs<Form extends { message: string }> {
  readonly #answers: Record<string, unknown>
  readonly #endCall: () => void
  #open: Unanswered<Form>["inputRequests"] | undefined

  /** The state is not signed: it holds only answers, and those are the host's to give. */
  constructor(requestState: string | undefined, newAnswers: Record<string, unknown> | undefined, endCall: () => void) {
    this.#endCall = endCall
    this.#answers = { ...JSON.parse(requestState ?? "{}"), ...newAnswers }
  }

  /** An answer counts only for the very words that were shown. */
  answerTo(form: Form): unknown {
    const key = form.message
    if (Object.hasOwn(this.#answers, key)) return this.#answers[key]
    this.#open ??= { [key]: { method: "elicitation/create", params: form } }
    this.#endCall()
    throw new Error("The host has yet to show this dialog.")
  }

  unanswered(): Unanswered<Form> | undefined {
    return this.#open && { inputRequests: this.#open, requestState: JSON.stringify(this.#answers) }
  }
}
