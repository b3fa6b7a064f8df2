import { win32 } from "node:path"
import {
  badInput,
  hashOf,
  KIB,
  MAX_LABEL_CHARS,
  MAX_SLICE_FILES,
  type Message,
  type Params,
  type RandomId,
  Refused,
  SLICE_CHUNK_BYTES,
  type Slice,
} from "@crosstalk/protocol"
import type { OnTransfer } from "../connection/connection.ts"
import type { Requester } from "../connection/socket.ts"
import type { Attachment } from "../git/attachment.ts"
import { cut, openBytes, sealBytes } from "../identity/sealing.ts"

/** Enough to keep the link busy, and few enough that a slow one still answers in time. */
const CHUNKS_IN_FLIGHT = 4
/** The names travel in the envelope, which must fit one frame with every slice full. */
const MAX_FILE_NAMES_BYTES = 8 * KIB

type Carrier = Requester & { onTransfer?: OnTransfer }

/** A slice's ciphertext. Its chunks are made at each use, so that a message's slices are not all in memory twice. */
export interface SealedSlice {
  chunkCount: number
  chunks(chunkBytes: number): Generator<Buffer>
}

export function sealSlice({ kind, label, summary, base, data, files = [] }: Attachment): {
  slice: Slice
  sealed: SealedSlice
} {
  const { key, chunks } = sealBytes(data)
  const all = [...chunks(SLICE_CHUNK_BYTES)]
  const names = fileNames(files.filter((path) => path !== label))
  return {
    slice: { kind, label, summary, base, files: names, bytes: data.length, key, hash: hashOf(all) },
    sealed: { chunkCount: all.length, chunks },
  }
}

/** As the outbox keeps it. */
export function sealedSliceOf(base64: string): SealedSlice {
  return {
    chunkCount: Math.ceil(Buffer.byteLength(base64, "base64") / SLICE_CHUNK_BYTES),
    chunks: (chunkBytes) => cut(Buffer.from(base64, "base64"), chunkBytes),
  }
}

/** As many as fit. A path outside the project would tell the peer of this machine's folders. */
function fileNames(paths: string[]): string[] | undefined {
  // Windows' rule takes a POSIX path for absolute too.
  const inside = paths.filter((path) => !win32.isAbsolute(path) && !path.split(/[\\/]/).includes(".."))
  const names: string[] = []
  let bytes = 0
  for (const name of inside.slice(0, MAX_SLICE_FILES).map((path) => path.slice(-MAX_LABEL_CHARS))) {
    bytes += Buffer.byteLength(JSON.stringify(name))
    if (bytes <= MAX_FILE_NAMES_BYTES) names.push(name)
  }
  return names.length > 0 ? names : undefined
}

export async function uploadSlices(relay: Carrier, message: RandomId, slices: SealedSlice[]): Promise<void> {
  const total = slices.reduce((sum, { chunkCount }) => sum + chunkCount, 0)
  function* allChunks(): Generator<Params<"slice.put">> {
    for (const [slice, sealed] of slices.entries()) {
      let chunk = 0
      for (const data of sealed.chunks(SLICE_CHUNK_BYTES)) yield { message, slice, chunk: chunk++, data }
    }
  }
  const chunks = allChunks()
  let done = 0
  await eachChunk(total, async () => {
    await relay.request("slice.put", chunks.next().value)
    relay.onTransfer?.("up", ++done / total)
  })
}

export async function downloadSlice(
  relay: Carrier,
  { id, content, sliceChunks }: Message,
  index: number,
): Promise<{ slice: Slice; data: Buffer }> {
  const { slices = [] } = content
  const slice = slices[index]
  if (!slice)
    throw badInput(
      slices.length > 0
        ? `That message's slices are numbered 0 to ${slices.length - 1}.`
        : "That message has no slices.",
    )
  const total = sliceChunks?.[index] ?? 0
  let done = 0
  const parts = await eachChunk(total, async (chunk) => {
    const { data } = await relay.request("slice.get", { message: id, slice: index, chunk })
    relay.onTransfer?.("down", ++done / total)
    return data
  })
  const data = hashOf(parts) === slice.hash ? openBytes(Buffer.concat(parts), slice.key) : undefined
  if (data?.length !== slice.bytes) throw new Refused({ code: "slice_damaged" })
  return { slice, data }
}

/** Starts the transfers in order, a few at a time. */
async function eachChunk<Value>(count: number, transfer: (chunk: number) => Promise<Value>): Promise<Value[]> {
  const results: Value[] = []
  let next = 0
  const lane = async (): Promise<void> => {
    for (let chunk = next++; chunk < count; chunk = next++) results[chunk] = await transfer(chunk)
  }
  // After a failure, the other lanes start no more.
  await Promise.all(Array.from({ length: CHUNKS_IN_FLIGHT }, lane)).finally(() => {
    next = count
  })
  return results
}
