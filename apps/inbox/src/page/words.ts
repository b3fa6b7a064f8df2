/** Short of a week, so that a weekday names one day. */
const NEAR_MS = 6 * 24 * 60 * 60 * 1000

/** As short as stays clear: a time today, a weekday this week, else a date. */
export function when(iso: string): string {
  const date = new Date(iso)
  const time = { hour: "numeric", minute: "2-digit" } as const
  if (date.toDateString() === new Date().toDateString()) return date.toLocaleTimeString([], time)
  const near = Math.abs(Date.now() - date.getTime()) < NEAR_MS
  return date.toLocaleString([], near ? { weekday: "short", ...time } : { day: "numeric", month: "short" })
}

export function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1)
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`
}

export function timeIn(timeZone: string, now: Date, weekday?: "short"): string {
  return now.toLocaleString([], { timeZone, weekday, hour: "numeric", minute: "2-digit" })
}
