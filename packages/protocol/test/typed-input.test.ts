import fc from "fast-check"
import { expect, test } from "vitest"
import {
  formatLink,
  Handle,
  handleFrom,
  newLink,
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
