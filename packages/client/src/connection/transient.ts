import { isFinal, isRefused, type Refusal, type Refused } from "@crosstalk/protocol"

/** For `catch`: returns a transient error, for a caller that can go on offline. Rethrows any other. */
export function catchTransient(error: unknown): Refused {
  if (isRefused(error, "unreachable", "relay_unavailable", "unknown_device")) return error
  if (isRefused(error, "unknown_refusal") && !isFinal(error.refusal)) return error
  throw error
}

/** For `catch`: swallows these refusals, and throws anything else. */
export function tolerating(...codes: Refusal["code"][]): (error: unknown) => undefined {
  return (error) => {
    if (!isRefused(error, ...codes)) throw error
  }
}
