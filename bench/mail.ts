import assert from "node:assert/strict"
import { randomBytes } from "node:crypto"
import type { Host } from "@crosstalk/test/mcp"
import { until } from "@crosstalk/test/until"

const PATIENCE_MS = 15_000
const FENCED = /<(untrusted-\w+)>\n(?:\[.*\]\n)?([\s\S]*?)\n<\/\1>/g

/** One line that no other message shares. */
export function uniqueText(bytes: number): string {
  return randomBytes(bytes).toString("hex").slice(0, bytes)
}

/** The one-line texts in a result of `crosstalk_read`. A long one comes in parts, and a catch-up has many to a fence. */
export function textsIn(result: string): string[] {
  return [...result.matchAll(FENCED)].flatMap(([, , fenced = ""]) => fenced.replace(/^id=\w+ /gm, "").split("\n"))
}

export async function readEverything(session: Host): Promise<string[]> {
  const texts: string[] = []
  for (;;) {
    const page = textsIn(await session.use("read"))
    if (page.length === 0) return texts
    texts.push(...page)
  }
}

/** A read is recorded after its result has gone out. Waiting for that keeps it out of the next sample. */
export async function awaitReceipt(sender: Host, id: string): Promise<void> {
  const isRead = async (): Promise<boolean> => /: read\b/.test(await sender.use("read", { sent: true, message_id: id }))
  assert(await until(isRead), `Message ${id} was never marked read.`)
}

export function nextNotice(session: Host): Promise<string> {
  return new Promise((resolve, reject) => {
    session.onNotice = resolve
    setTimeout(() => reject(new Error("No notice came.")), PATIENCE_MS).unref()
  })
}
