/**
 * A frame is JSON text, unless it carries sealed bodies or a chunk of a file. Then it is binary: the JSON, a newline, and
 * those payloads end to end, each replaced in the JSON by its length. Inside JSON they would be scanned, escaped and
 * copied at every hop.
 */

const NEWLINE = 0x0a

type Fields = Record<string, unknown>

/** What to write to the socket: a string for a text frame, and bytes for a binary one. */
export function encodeFrame(frame: object): string | Buffer {
  const payloads: (string | Buffer)[] = []
  let bytes = 0
  const json = JSON.stringify(
    mapPayloads(frame, (value, field) => {
      const isPayload = field === "body" ? typeof value === "string" : Buffer.isBuffer(value)
      if (!isPayload) return value
      const payload = value as string | Buffer
      payloads.push(payload)
      bytes += payload.length
      return payload.length
    }),
  )
  if (payloads.length === 0) return json
  const encoded = Buffer.allocUnsafe(Buffer.byteLength(json) + 1 + bytes)
  let at = encoded.writeUInt8(NEWLINE, encoded.write(json))
  // A body is ASCII, so each of its characters is one byte.
  for (const payload of payloads)
    at += typeof payload === "string" ? encoded.write(payload, at, "latin1") : payload.copy(encoded, at)
  return encoded
}

/** A received frame's JSON, not yet parsed, and the payloads that follow it. */
export interface SplitFrame {
  json: string
  payloads: Buffer | undefined
}

export function splitFrame(data: Buffer, binary: boolean): SplitFrame {
  const end = binary ? data.indexOf(NEWLINE) : -1
  return end < 0
    ? { json: data.toString(), payloads: undefined }
    : { json: data.toString("utf8", 0, end), payloads: data.subarray(end + 1) }
}

/** Undefined if it is not JSON, or if its lengths do not add up to its payloads. */
export function decodeFrame({ json, payloads }: SplitFrame): unknown {
  let frame: unknown
  try {
    frame = JSON.parse(json)
  } catch {
    return undefined
  }
  if (!payloads) return frame
  let at = 0
  const filled = mapPayloads(frame, (length, field) => {
    if (typeof length !== "number" || !Number.isInteger(length) || length < 0) return length
    const payload = payloads.subarray(at, at + length)
    at += length
    return field === "body" ? payload.toString("latin1") : payload
  })
  return at === payloads.length ? filled : undefined
}

/** A copy of the frame, with each `body` or `data` converted: those of its params or its result, or of each in its `mail`. */
function mapPayloads(frame: unknown, convert: (value: unknown, field: "body" | "data") => unknown): unknown {
  const mapOne = (holder: unknown): unknown => {
    if (!isObject(holder)) return holder
    const field = "body" in holder ? "body" : "data" in holder ? "data" : undefined
    return field ? { ...holder, [field]: convert(holder[field], field) } : holder
  }
  const mapAll = (holder: unknown): unknown =>
    isObject(holder) && Array.isArray(holder.mail) ? { ...holder, mail: holder.mail.map(mapOne) } : mapOne(holder)
  if (!isObject(frame)) return frame
  const part = "params" in frame ? "params" : "result" in frame ? "result" : undefined
  if (!part) return mapAll(frame)
  const mapped = mapAll(frame[part])
  return mapped === frame[part] ? frame : { ...frame, [part]: mapped }
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null
}
