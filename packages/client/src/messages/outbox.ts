import { EventEmitter } from "node:events"
import { renameSync, rmSync } from "node:fs"
import { basename, join } from "node:path"
import {
  chunks,
  Envelope,
  HOUR_MS,
  isFinal,
  isRefused,
  KIB,
  MAX_PAGE_DELIVERIES,
  type Params,
  PersonId,
  type RandomId,
  type Refusal,
  Refused,
  type Result,
  Timestamp,
  Voucher,
} from "@crosstalk/protocol"
import * as z from "zod"
import { coalesce } from "../base/coalesce.ts"
import type { News } from "../base/news.ts"
import type { Connection } from "../connection/connection.ts"
import { tolerating } from "../connection/transient.ts"
import type { Contacts } from "../identity/contacts.ts"
import { withAdvisoryLock } from "../store/advisory-lock.ts"
import { tryWrite } from "../store/client-log.ts"
import { HOME_FORMAT, jsonFilesIn, readJson, writeDurably, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import { SentCopies, type SentCopy } from "../store/sent-copies.ts"
import { reseal } from "./seal.ts"
import { type SealedSlice, sealedSliceOf, uploadSlices } from "./transfer.ts"

const EnvelopeOutline = Envelope.pick({ id: true, kind: true, body: true }).extend({
  to: z.array(z.object({ person: PersonId })),
})
/** A later release may share this home folder. Its envelopes are sent as they are, and the relay judges them. */
const QueuedEnvelope = z.custom<Envelope>((value) => EnvelopeOutline.safeParse(value).success)

const OutboxFile = z.object({
  format: z.literal(HOME_FORMAT),
  envelope: QueuedEnvelope,
  slices: z.array(z.string()),
  queuedAt: Timestamp,
  /** Set if the relay has stored it before. */
  voucher: Voucher.optional(),
  /** When the relay first gave a refusal that this release does not know. */
  stuckSince: Timestamp.optional(),
  /** Set if the relay would not take it: the code, or in a file from 0.1.0 the explanation. */
  refusal: z.string().optional(),
  refusedWith: z.custom<Refusal>((value) => z.object({ code: z.string() }).safeParse(value).success).optional(),
})
export type OutboxFile = z.infer<typeof OutboxFile>

/** An envelope, and the encrypted slices that must reach the relay before it. */
export interface OutboxEntry {
  envelope: Envelope
  slices: SealedSlice[]
  voucher?: Voucher
}

/** How long a refusal that is unknown, and not final, may hold up the mail behind it. */
const RETRY_UNKNOWN_FOR_MS = HOUR_MS
/** A multiple of three, so that the pieces join up, and small enough for V8 to use their memory again. */
const BASE64_PIECE_BYTES = 48 * KIB

/**
 * Sealed mail that the relay has not acknowledged, one file each, named in order. Any process may flush it, since the
 * relay ignores a duplicate id. They take turns only so that each does not upload the same mail.
 */
export class Outbox extends EventEmitter<{ news: [News] }> {
  readonly #home: string
  readonly #queue: string
  readonly #refused: string
  readonly #sent: SentCopies
  readonly #connection: Connection
  readonly #contacts: Contacts
  /** Files that are dealt with, and that the disk would not let us move or delete. */
  readonly #finished = new Set<string>()

  constructor(home: string, connection: Connection, contacts: Contacts) {
    super()
    this.#home = home
    this.#queue = homePath(home, "outbox")
    this.#refused = homePath(home, "refused")
    this.#sent = new SentCopies(home)
    this.#connection = connection
    this.#contacts = contacts
  }

  /** On disk when this returns. */
  put(entry: OutboxEntry): void {
    const queuedAt = Date.now()
    // After the last file, even if the clock has gone back.
    const order = Math.max(queuedAt, Number.parseInt(jsonFilesIn(this.#queue).at(-1) ?? "0", 10) + 1 || 0)
    writeDurably(
      join(this.#queue, `${String(order).padStart(15, "0")}-${entry.envelope.id}.json`),
      fileOf(entry, queuedAt),
    )
  }

  /** The last message that the relay acknowledged to this machine. If that is lost, earlier ones may be too. */
  lastSent(): Params<"login">["lastSent"] {
    const last = this.#sent.last()
    return last && { id: last.id, voucher: last.voucher }
  }

  /** The mail that was sent since then, and that the relay no longer has. */
  async lostSince(time: number): Promise<SentCopy[]> {
    const recent = this.#sent.all().filter(({ at }) => at >= time)
    const lost = new Set<string>()
    for (const copies of chunks(recent, MAX_PAGE_DELIVERIES)) {
      const { ids } = await this.#connection.request("mail.lost", { ids: copies.map(({ id }) => id) })
      for (const id of ids) lost.add(id)
    }
    return recent.filter(({ id }) => lost.has(id))
  }

  requeue(copies: SentCopy[]): void {
    if (copies.length > 0) this.#sent.moveInto(this.#queue, copies)
  }

  /** Deletes a message that is queued or was refused, and gives whether there was one. It waits for any flush to end. */
  async cancel(id: RandomId): Promise<boolean> {
    const copies = (): string[] =>
      [this.#refused, this.#queue]
        .flatMap((folder) => this.#pathsIn(folder))
        .filter((path) => basename(path).includes(`-${id}`))
    if (copies().length === 0) return false
    await withAdvisoryLock(
      homePath(this.#home, "outboxLock"),
      () => true,
      async () => {
        for (const path of copies()) rmSync(path, { force: true })
      },
    )
    return true
  }

  deleteSent(ids: RandomId[]): void {
    for (const { id, path } of this.#sent.all()) if (ids.includes(id)) rmSync(path, { force: true })
  }

  /** Queued mail, and mail that was refused after it had been queued. Oldest first. */
  list(): OutboxFile[] {
    return [this.#refused, this.#queue].flatMap((folder) =>
      this.#pathsIn(folder).flatMap((path) => this.#read(path) ?? []),
    )
  }

  /** Sends one at a time and stops at the first that must wait, so that order is kept. */
  readonly flush = coalesce(async (): Promise<void> => {
    if (this.#pathsIn(this.#queue).length === 0) return
    await withAdvisoryLock(
      homePath(this.#home, "outboxLock"),
      () => this.#connection.connected,
      () => this.#sendQueued(),
    )
  })

  async submit(entry: OutboxEntry): Promise<Result<"send">> {
    if (entry.slices.length > 0) await uploadSlices(this.#connection, entry.envelope.id, entry.slices)
    return this.#send(entry)
  }

  async #sendQueued(): Promise<void> {
    for (const path of this.#pathsIn(this.#queue)) {
      const queued = this.#read(path)
      if (!queued) continue
      const { envelope, voucher } = queued
      const entry = { envelope, voucher, slices: queued.slices.map(sealedSliceOf) }
      try {
        // An earlier attempt may have uploaded the slices, so the relay is asked first.
        if (!(await this.#send(entry).catch(tolerating("slice_missing")))) await this.submit(entry)
        this.#finish(path, () => rmSync(path, { force: true }))
      } catch (error) {
        // It waits for this machine's upgrade or a recipient's new key, which may be far off, so other mail goes past it.
        if (isRefused(error, "upgrade_needed", "key_exposed")) continue
        if (!(error instanceof Refused) || !this.#givesUp(path, queued, error)) throw error
        const refused = { ...queued, refusal: error.refusal.code, refusedWith: error.refusal }
        this.#finish(path, () => {
          writeJson(join(this.#refused, basename(path)), refused)
          rmSync(path, { force: true })
        })
        this.emit("news", { line: `The queued message id=${queued.envelope.id} was refused.`, cause: error })
      }
    }
  }

  async #send({ envelope, slices, voucher }: OutboxEntry): Promise<Result<"send">> {
    let sent = envelope
    const receipt = await this.#connection
      .request("send", voucher ? { ...sent, voucher } : sent)
      .catch(async (error: unknown) => {
        if (!isRefused(error, "stale_key", "not_member")) throw error
        await this.#contacts.sync()
        const resealed = await reseal(this.#contacts, envelope)
        if (!resealed) throw error
        sent = resealed
        return this.#connection.request("send", resealed)
      })
    this.#sent.keep(receipt, fileOf({ envelope: sent, slices, voucher: receipt.voucher }, receipt.storedAt))
    return receipt
  }

  #givesUp(path: string, queued: OutboxFile, { refusal }: Refused): boolean {
    if (isFinal(refusal)) return true
    if (refusal.code !== "unknown_refusal") return false
    if (queued.stuckSince === undefined)
      tryWrite(this.#home, "date a refusal", () => writeJson(path, { ...queued, stuckSince: Date.now() }))
    return Date.now() - (queued.stuckSince ?? Date.now()) > RETRY_UNKNOWN_FOR_MS
  }

  #pathsIn(folder: string): string[] {
    return jsonFilesIn(folder)
      .map((name) => join(folder, name))
      .filter((path) => !this.#finished.has(path))
  }

  #finish(path: string, remove: () => void): void {
    if (!tryWrite(this.#home, "remove mail from the outbox", remove)) this.#finished.add(path)
  }

  /** A damaged file is set aside, whole, so that it cannot hold up the mail behind it. */
  #read(path: string): OutboxFile | undefined {
    try {
      return readJson(path, OutboxFile, "")
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      this.#finish(path, () => renameSync(path, `${path}.damaged`))
      this.emit("news", `A queued message was damaged on disk and was not sent. It is kept as ${path}.damaged.`)
      return undefined
    }
  }
}

/** The text of an `OutboxFile`, in pieces: whole, it can take 170 MiB. */
function* fileOf({ envelope, slices, voucher }: OutboxEntry, queuedAt: number): Generator<string> {
  const file: OutboxFile = { format: HOME_FORMAT, envelope, queuedAt, voucher, slices: [] }
  const [text, end] = [JSON.stringify(file), "]}"]
  if (slices.length === 0) return yield text
  yield text.slice(0, -end.length)
  for (const [index, { chunks }] of slices.entries()) {
    yield index === 0 ? '"' : ',"'
    for (const chunk of chunks(BASE64_PIECE_BYTES)) yield chunk.toString("base64")
    yield '"'
  }
  yield end
}
