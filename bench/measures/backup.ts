import assert from "node:assert/strict"
import { createHash, randomBytes } from "node:crypto"
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { chunks, deliveryId, MINUTE_MS, messageId, SLICE_CHUNK_BYTES } from "@crosstalk/protocol"
import { pairedMachines, stop } from "@crosstalk/test/machine"
import { until } from "@crosstalk/test/until"
import { KIB, MIB } from "../code.ts"
import type { DatabaseName, Lab } from "../lab.ts"
import { uniqueText } from "../mail.ts"
import type { Figure, Measure } from "../measure.ts"
import { timed } from "../samples.ts"
import { peakResidentBytes } from "../usage.ts"

const SIZES = [100, 100_000]
const MESSAGES_PER_CHUNK = 400
const PROBE_MS = 100

/** A real backup of one message is multiplied and restored, and the relay that this gives is backed up. */
export const backup: Measure = {
  name: "backup",
  linuxOnly: true,
  async run(lab, quick) {
    const figures: Figure[] = []
    for (const on of lab.databases)
      for (const messages of quick ? SIZES.slice(0, 1) : SIZES)
        figures.push(...(await restoreAndBackUp(lab, on, messages)).map((figure) => ({ ...figure, on })))
    return figures
  },
}

async function restoreAndBackUp(lab: Lab, on: DatabaseName, messages: number): Promise<Figure[]> {
  const { relay: first, paul, marie } = await pairedMachines(await lab.relayEnv(on))
  const [given, taken] = [join(paul.cwd, "given.backup"), join(paul.cwd, "taken.backup")]
  await paul.json("send", "marie", uniqueText(KIB / 2))
  await marie.json("read")
  await paul.json("admin", "backup", given)
  await stop(first.process, "SIGTERM")
  multiply(given, messages)

  const env = { ...(await lab.relayEnv(on)), CROSSTALK_PORT: new URL(first.url).port }
  const [restoring, relay] = await timed(() => paul.relay(env, ["relay", "--restore", given]))
  await paul.json("peers")
  const answered = () => until(async () => (await fetch(`${relay.url}/readyz`)).ok, MINUTE_MS)
  const saving = timed(() => paul.json("admin", "backup", taken))
  const [[backingUp], longestWait] = await Promise.all([saving, slowestDuring(saving, answered)])
  const peakBytes = peakResidentBytes(relay.process.pid as number)
  await stop(relay.process)
  const bytes = statSync(taken).size
  assert(bytes > 0.99 * statSync(given).size, "The backup lacks some of what was restored.")
  return [
    { name: `A backup of ${messages} messages`, value: bytes / MIB, unit: "MiB" },
    { name: `crosstalk admin backup, ${messages} messages`, value: backingUp, unit: "ms" },
    { name: `The longest wait for the database meanwhile, ${messages} messages`, value: longestWait, unit: "ms" },
    { name: `crosstalk relay --restore, ${messages} messages`, value: restoring, unit: "ms" },
    { name: `The relay's peak memory over both, ${messages} messages`, value: peakBytes / MIB, unit: "MiB" },
  ]
}

async function slowestDuring(work: Promise<unknown>, probe: () => Promise<unknown>): Promise<number> {
  let longest = 0
  const over = work.then(() => true)
  do longest = Math.max(longest, (await timed(probe))[0])
  while (!(await Promise.race([over, pause(PROBE_MS, false)])))
  return longest
}

/** Copies the backup's one message, gives some of the copies a chunk of a slice, and ends the file with its new hash. */
function multiply(path: string, count: number): void {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n").slice(0, -1)
  const rowOf = (table: string) => JSON.parse(lines.find((line) => line.startsWith(`["${table}"`)) ?? "")[1]
  const [message, delivery] = [rowOf("messages"), rowOf("deliveries")]
  const copies = Array.from({ length: count - 1 }, (_, index) => ({ id: messageId(), position: index + 2 }))
  const chunk = { sender: message.sender, slice: 0, chunk: 0, stored_at: message.stored_at }
  const data = `\\x${randomBytes(SLICE_CHUNK_BYTES).toString("hex")}`
  const rows = [
    ...copies.map((copy) => ["messages", { ...message, ...copy }]),
    ...copies.map(({ id, position }) => ["deliveries", { ...delivery, id: deliveryId(id, 0), message: id, position }]),
    ...copies
      .filter(({ position }) => position % MESSAGES_PER_CHUNK === 0)
      .map(({ id }) => ["slice_chunks", { ...chunk, message: id, data }]),
  ]
  const hash = createHash("sha256")
  const append = (texts: string[]): void => {
    const text = `${texts.join("\n")}\n`
    hash.update(text)
    appendFileSync(path, text)
  }
  writeFileSync(path, "")
  append(lines)
  for (const some of chunks(rows, 100)) append(some.map((row) => JSON.stringify(row)))
  appendFileSync(path, `${JSON.stringify({ sha256: hash.digest("hex") })}\n`)
}
