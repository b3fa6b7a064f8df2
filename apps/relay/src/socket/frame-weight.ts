import { MIB, type SplitFrame } from "@crosstalk/protocol"

/** Several times what any honest request has. A frame of 1 MiB could have half a million. */
const MAX_VALUES = 50_000
const BYTES_PER_VALUE = 64
/** What the relay holds for a request, however small. */
const BYTES_PER_REQUEST = 1024

const MS_PER_REQUEST = 0.1
const MS_PER_VALUE = 0.003
const MS_PER_MIB = 5

/** Roughly what a request costs once parsed, before any query. */
export interface FrameWeight {
  bytes: number
  ms: number
  parsable: boolean
}

export function weighFrame({ json, payloads }: SplitFrame): FrameWeight {
  const length = json.length + (payloads?.length ?? 0)
  // Each JSON value but the outermost follows one of these. Those inside strings only make the count too high.
  let values = 0
  for (const mark of ",[{")
    for (let at = json.indexOf(mark); at >= 0 && values <= MAX_VALUES; at = json.indexOf(mark, at + 1)) values++
  return {
    bytes: BYTES_PER_REQUEST + length + values * BYTES_PER_VALUE,
    ms: MS_PER_REQUEST + values * MS_PER_VALUE + (length / MIB) * MS_PER_MIB,
    parsable: values <= MAX_VALUES,
  }
}
