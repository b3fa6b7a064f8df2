import { expect, test } from "vitest"
import { parseDuration, parseHours } from "../src/attention/durations.ts"

test.each(["90m", "90 min", " 1H30M ", "1.5 hours", "1,5h", "for 1 hour and 30 minutes\r\n"])(
  "%j is ninety minutes",
  (typed) => expect(parseDuration(typed)).toBe(90 * 60_000),
)

test.each(["90", "1h30", "soon", "0h", "-1h", "2 months", "400 days", "1,000 min"])("%j is no duration", (typed) =>
  expect(() => parseDuration(typed)).toThrow("not a duration"),
)

test.each(["22:00-08:00", "10pm-8am", "10 PM – 8 a.m.", "22-8", "22.00 to 8.00", "2200-0800", "22:00-8am"])(
  "%j is the night",
  (typed) => expect(parseHours(typed)).toEqual({ from: 22 * 60, to: 8 * 60 }),
)

test.each([
  ["10-8am", "one end only"],
  ["9-5", "mean 09:00-17:00 or 21:00-05:00?"],
  ["9:30 to 5:15", "mean 09:30-17:15 or 21:30-05:15?"],
  ["10-6", "mean 10:00-18:00 or 22:00-06:00?"],
  ["12-1", "mean 00:00-01:00 or 12:00-13:00?"],
  ["2-4", "mean 02:00-04:00 or 14:00-16:00?"],
  ["25:00-8:00", "not a range"],
  ["22:00", "not a range"],
  ["midnight-24:00", "starts when it ends"],
])("%j is refused as hours", (typed, problem) => expect(() => parseHours(typed)).toThrow(problem))

test.each([
  ["9-17", 9, 17],
  ["9am-5pm", 9, 17],
  ["9-11", 9, 11],
  ["10:00-06:00", 10, 6],
  ["02:00-04:00", 2, 4],
])("%j needs no question", (typed, from, to) => expect(parseHours(typed)).toEqual({ from: from * 60, to: to * 60 }))
