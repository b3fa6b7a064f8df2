import fc from "fast-check"
import { expect, test } from "vitest"
import {
  formatLink,
  Handle,
  handleFrom,
  newLink,
  parseLink,
  parseRelayUrl,
  peopleCalled,
  SessionName,
  sessionNameFrom,
  slug,
  unicodeSlug,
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
  ["marie,curie", []],
  ["李 Marie", []],
  ["#marie", []],
  ["", []],
])("%j means %j", (typed, handles) => {
  const people = ["Marie", "Marie Curie", "José García", "José Luis"].map((name) => ({
    name,
    handle: handleFrom(name),
  }))
  expect(peopleCalled(typed, people).map(({ handle }) => handle)).toEqual(handles)
})

test.each([
  "https://relay.example.com",
  "http://[::1]:7117",
  "http://192.0.2.1:7117",
  "https://tools.example.com/dev_tools/cross-talk/join",
])("a link to %s survives a chat tool", (relay) => {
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
      `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=05%7C02&reserved=0`,
      `https://www.google.com/url?q=${url.replace("#", "%23")}&sa=D`,
      `https://a.example/?u=${encodeURIComponent(`https://b.example/join?u=${encodeURIComponent(url)}`)}`,
      `https://a.example/?u=${encodeURIComponent(url)}`.replace("%3A", "%3\r\nA"),
      `https://urldefense.com/v3/__${url.replace("#", "*")}__;Iw!!abc$`,
      `https://urldefense.proofpoint.com/v2/url?u=${encodeURIComponent(url).replaceAll("-", "%2D").replaceAll("_", "%5F").replaceAll("%2F", "_").replaceAll("%", "-")}&d=Dw`,
    ]
    for (const pasted of forms) expect(parseLink(pasted)).toEqual(link)
    for (const broken of [url.slice(0, -5), url.replace(/#.*/, ""), "", url.replace("//", "//wrapper.example?to=")])
      expect(() => parseLink(broken)).toThrow("link_malformed")
  }
})

test("a relay's path keeps its case, has one spelling, and can hold nothing for a shell", () => {
  const relay = "https://example.com/Tools/crosstalk"
  expect(parseRelayUrl(" HTTPS://Example.com:443/Tools/crosstalk/ ", "URL")).toBe(relay)
  expect(parseLink(formatLink(newLink(relay))).relay).toBe(relay)
  for (const typed of [`${relay}/$(id)`, `${relay}/a b`, `${relay}//x`, formatLink(newLink(relay)), "example.com/x"])
    expect(() => parseRelayUrl(typed, "URL")).toThrow("URL must be")
})

test.each([
  ["后端", "后端"],
  ["前端 API", "前端-api"],
  ["ﾊﾞｯｸｴﾝﾄﾞ", "バックエンド"],
  ["백엔드".normalize("NFD"), "백엔드"],
  ["Новый Сервер", "новый-сервер"],
  ["सेवा", "सेवा"],
  ["Café_Crème", "cafe-creme"],
  ["\u202e后\u3164端\ufe0f/<b>", "后端-b"],
  ["🚀", "session"],
])("a session in the folder %j is named %s", (folder, name) => expect(sessionNameFrom(folder)).toBe(name))

test("a session's name is found again by typing it, and an ASCII name has its slug", () => {
  const found = fc.property(
    fc.string({
      unit: fc.oneof(...(["binary", "grapheme"] as const).map((unit) => fc.string({ unit, maxLength: 1 }))),
      size: "medium",
    }),
    (typed) => {
      const name = SessionName.parse(sessionNameFrom(typed))
      expect(unicodeSlug(name)).toBe(name)
    },
  )
  const unchanged = fc.property(fc.string(), (typed) => unicodeSlug(typed) === slug(typed))
  for (const property of [found, unchanged]) fc.assert(property, { seed: 7117, numRuns: 5000 })
})

test.each([
  "",
  "-a",
  "API",
  "a b",
  "a/b",
  "a,b",
  "a\n",
  "后\u3164端",
  "a\u202e",
  "a\ufe0f",
  "\u0301a",
  "端".repeat(49),
])("%j is no session's name", (name) => expect(SessionName.safeParse(name).success).toBe(false))
