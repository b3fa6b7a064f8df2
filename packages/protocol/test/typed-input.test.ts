import fc from "fast-check"
import { expect, test } from "vitest"
import {
  formatLink,
  Handle,
  handleFrom,
  newLink,
  parseDuration,
  parseHours,
  parseLink,
  peopleCalled,
  SessionName,
  sessionNameFrom,
} from "../src/index.ts"

test.each([
  ["José García", "jose-garcia"],
  ["  Jose\u0301  ", "jose"],
  ["Søren O'Brien", "soren-obrien"],
  ["Ｍａｒｉｅ", "marie"],
  ["Maximiliana Wolfeschleg el", "maximiliana-wolfeschleg"],
  ["李雷", undefined],
  ["Me", undefined],
])("the handle of %j is %s", (name, handle) => expect(handleFrom(name)).toBe(handle))

test("any name gives a valid handle or none, and a valid session name", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (name) => {
    const handle = handleFrom(name)
    if (handle) expect(handleFrom(Handle.parse(handle))).toBe(handle)
    SessionName.parse(`${sessionNameFrom(name)}-999`)
  })
  fc.assert(property, { seed: 7117, numRuns: 2000 })
})

test.each([
  ["@Marie ", ["marie"]],
  ["marie curie", ["marie-curie"]],
  ["JOSÉ", ["jose-garcia", "jose-luis"]],
  ["José García", ["jose-garcia"]],
  ["mar", []],
  ["#marie", []],
  ["", []],
])("%j means %j", (typed, handles) => {
  const people = ["Marie", "Marie Curie", "José García", "José Luis"].map((name) => ({
    name,
    handle: handleFrom(name),
  }))
  expect(peopleCalled(typed, people).map(({ handle }) => handle)).toEqual(handles)
})

test.each(["https://relay.example.com", "http://[::1]:7117", "http://192.0.2.1:7117"])(
  "a link to %s survives a chat tool",
  (relay) => {
    for (const link of [newLink(relay), newLink(relay, "ab".repeat(32))]) {
      const url = formatLink(link)
      const forms = [
        `<${url}>`,
        `${url}.`,
        `\ufeff "${url}"\r\n`,
        `${url.slice(0, 50)}\r\n> ${url.slice(50)}`,
        `<${url}|${url.slice(0, 30)}…>`,
        `[join](${url})`,
        `Install from https://example.com/x then run crosstalk join ${url}, before Friday`,
        url.toUpperCase(),
        url.replace("#", "%23"),
      ]
      for (const pasted of forms) expect(parseLink(pasted)).toEqual(link)
      for (const broken of [url.slice(0, -5), url.replace(/#.*/, ""), ""])
        expect(() => parseLink(broken)).toThrow("not a whole invitation link")
    }
  },
)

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
  ["25:00-8:00", "not a range"],
  ["22:00", "not a range"],
  ["midnight-24:00", "starts when it ends"],
])("%j is refused as hours", (typed, problem) => expect(() => parseHours(typed)).toThrow(problem))
