import { DAY_MS, HOUR_MS, MINUTE_MS } from "@crosstalk/protocol"

/** Times come from the relay, so `now` is by its clock too. */
export function ago(then: Date, now: Date): string {
  const age = now.getTime() - then.getTime()
  if (age < MINUTE_MS) return "just now"
  if (age < HOUR_MS) return `${Math.floor(age / MINUTE_MS)} min ago`
  if (age < 2 * DAY_MS) return `${Math.floor(age / HOUR_MS)} h ago`
  return `${Math.floor(age / DAY_MS)} days ago`
}
