import type { Client } from "@crosstalk/client"
import { MINUTE_MS } from "@crosstalk/protocol"

/** Tells the human once for each outage that lasts `patienceMs`. Gives the way to stop. */
export function watchForOutage(client: Client, patienceMs: number): () => void {
  const { connection } = client
  /** Stays set after it has fired, until the relay is back. */
  let timer: NodeJS.Timeout | undefined
  const tell = (error: Error): void => {
    const minutes = Math.round(patienceMs / MINUTE_MS)
    client.emit(
      "news",
      `The relay has been away for ${minutes} minutes, so no mail comes or goes. ${error.message} \`crosstalk doctor\` checks each part.`,
    )
  }
  const start = (): void => {
    timer ??= setTimeout(() => connection.connect().catch(tell), patienceMs).unref()
  }
  connection.on("down", start)
  connection.setUp.push(async () => {
    clearTimeout(timer)
    timer = undefined
  })
  start()
  return () => {
    connection.off("down", start)
    clearTimeout(timer)
  }
}
