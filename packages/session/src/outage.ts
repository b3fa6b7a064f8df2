import type { Account } from "@crosstalk/client"
import { MINUTE_MS } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"

/** Tells the human once about each outage that lasts `patienceMs`. Gives a function that stops watching. */
export function watchForOutage(account: Account, patienceMs: number): () => void {
  /** Stays set after it has fired, until the relay is back. */
  let timer: NodeJS.Timeout | undefined
  const tell = (error: Error): void => {
    const minutes = Math.round(patienceMs / MINUTE_MS)
    account.emit(
      "news",
      `The relay has been away for ${minutes} minutes, so no mail comes or goes. ${explain(error)} \`crosstalk doctor\` checks each part.`,
    )
  }
  const start = (): void => {
    timer ??= setTimeout(() => account.refresh().catch(tell), patienceMs).unref()
  }
  account.on("down", start)
  account.on("up", () => {
    clearTimeout(timer)
    timer = undefined
  })
  start()
  return () => {
    account.off("down", start)
    clearTimeout(timer)
  }
}
