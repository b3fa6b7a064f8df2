/** A server under load, with everyone connected. Each connection writes to its partner, and is written to by it. */
export interface Server {
  name: string
  /** Every process that works for it. */
  pids: number[]
  /** Resolves when the server has acknowledged the message. */
  send(from: number, id: string, body: string): Promise<unknown>
  /** Told of each message as it reaches its receiver, who then marks it read. */
  onArrival: (to: number, id: string, body: string) => void
  /** Resolves when the server has heard of every read so far. */
  settled(): Promise<unknown>
  close(): Promise<void>
}

export function partnerOf(index: number): number {
  return index ^ 1
}
