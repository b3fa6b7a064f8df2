import { badInput, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "@crosstalk/protocol"

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, SECOND_MS],
  [/^(m|mins?|minutes?)$/, MINUTE_MS],
  [/^(h|hrs?|hours?)$/, HOUR_MS],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|wks?|weeks?)$/, 7 * DAY_MS],
]
const MAX_DURATION_MS = 365 * DAY_MS
/** In minutes, like the times of day that `parseHours` gives. */
const HALF_DAY = 12 * 60
const EARLIEST_MORNING = 7 * 60
const TERM = /(\d+(?:[.,]\d{1,2})?)\s*([a-z]+)/g

/** `1h`, `90 min`, `1h30m`, `2 days`. Gives milliseconds. */
export function parseDuration(typed: string): number {
  const text = typed.normalize("NFKC").toLowerCase()
  const terms = [...text.matchAll(TERM)].map(
    ([, amount = "", unit = ""]) =>
      Number(amount.replace(",", ".")) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN),
  )
  const total = terms.reduce((sum, term) => sum + term, 0)
  const leftOver = text.replace(TERM, "").replace(/\b(for|and)\b|[\s,]/g, "")
  if (leftOver || !(total > 0 && total <= MAX_DURATION_MS)) {
    throw badInput(
      `"${typed}" is not a duration of up to a year. Give each number its unit, as in 90 min, 1h30m or 2 days.`,
    )
  }
  return Math.round(total)
}

/** `22:00-08:00`, `10pm-8am`, `10:30 PM to 7 AM`. Gives minutes of the day. */
export function parseHours(typed: string): { from: number; to: number } {
  const refuse = (problem: string): Error => badInput(`"${typed}" ${problem}. Write it as 22:00-08:00 or 10pm-8am.`)
  const ends = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/noon/g, "12pm")
    .replace(/midnight/g, "12am")
    .split(/[-–—]|to/)
  const times = ends.map((end) => /^(\d{1,2})(?:[:.h]?(\d\d))?(?:([ap])\.?m?\.?)?$/.exec(end.replace(/\s/g, "")))
  const minutes = times.map((time) => {
    const [hour, minute, half] = [Number(time?.[1]), Number(time?.[2] ?? 0), time?.[3]]
    if (!(minute < 60 && (half ? hour >= 1 && hour <= 12 : hour * 60 + minute <= 24 * 60)))
      throw refuse("is not a range of times")
    if (!half && hour >= 1 && hour <= 12 && times.some((other) => other?.[3]))
      throw refuse("has am or pm on one end only")
    return (half ? (hour % 12) + (half === "p" ? 12 : 0) : hour % 24) * 60 + minute
  })
  const [from, to] = minutes
  if (from === undefined || to === undefined || minutes.length > 2) throw refuse("is not a range of times")
  if (from === to) throw refuse("starts when it ends")
  // With no am, pm, leading zero or hour past 12, `9-5` and `1-3` are seldom meant on the 24-hour clock.
  const twelveHour = times.every((time) => /^([1-9]|1[0-2])$/.test(time?.[1] ?? "") && !time?.[3])
  if (twelveHour && (to < from || from < EARLIEST_MORNING)) {
    const length = (to - from + HALF_DAY) % HALF_DAY
    const readings = [0, HALF_DAY]
      .map((half) => (from % HALF_DAY) + half)
      .map((at) => `${clockTime(at)}-${clockTime(at + length)}`)
    throw badInput(
      `Does "${typed}" mean ${readings.join(" or ")}? Nothing was changed; run it again with one of those.`,
    )
  }
  return { from, to }
}

/** Minutes of the day, as `22:00`. */
export function clockTime(minutes: number): string {
  return new Date(minutes * MINUTE_MS).toISOString().slice(11, 16)
}
