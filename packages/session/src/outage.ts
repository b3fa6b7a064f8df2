import type { Client } from "@crosstalk/client"
import { MINUTE_MS } from "@crosstalk/protocol"

/** Tells the human once for each outage that lasts `patienceMs`. Gives the way to stop. */
export function watchForOutage(client: Client, patienceMs: number): () => void {
  const { uplink } = client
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
    timer ??= setTimeout(() => uplink.connect().catch(tell), patienceMs).unref()
  }
  uplink.on("down", start)
  uplink.setUp.push(async () => {
    clearTimeout(timer)
    timer = undefined
  })
  start()
  return () => {
    uplink.off("down", start)
    clearTimeout(timer)
  }
}
