import { isRefused, type Refused } from "@crosstalk/protocol"

/** Gives back a failure that time will mend, for a caller that can go on without the relay. Throws any other. */
export function passingOnly(error: unknown): Refused {
  if (isRefused(error, "unreachable", "relay_unavailable", "unknown_device")) return error
  throw error
}
