import { describe, expect, test } from "vitest"
import { chooseSession, DAY_MS, DEFAULT_ATTENTION, INTENTS, landing } from "../src/index.ts"

describe("routing", () => {
  const now = new Date(10 * DAY_MS)
  const recently = { promptedAt: now }
  const hints = { route: { repo: "api", branch: "fix" } }
  const named = { route: { anchor: "name", session: "a" } }
  const reply = { route: { anchor: "reply", session: "a", repo: "api" } }
  const api = { repo: "api" }

  test.each([
    ["the branch beats the repository", hints, { ...api, branch: "fix" }, { ...api, ...recently }, "a"],
    ["the repository beats a recent prompt", hints, api, recently, "a"],
    ["a busy match beats an idle mismatch", hints, { ...api, state: "busy" }, {}, "a"],
    ["among equal matches, one that can take it now", hints, api, { ...api, ...recently, state: "busy" }, "a"],
    ["also from a holder that has not been told", { holder: "a" }, { state: "busy" }, {}, "b"],
    ["with no match, the last prompted", hints, { promptedAt: new Date(1) }, recently, "b"],
    ["no repository is not a match", {}, {}, { ...api, ...recently }, "b"],
    ["never one that cannot be woken", hints, { ...api, wakeable: false }, {}, "b"],
    ["never a headless one", hints, { ...api, headless: true }, {}, "b"],
    ["never one at a dialog", hints, { ...api, state: "waiting" }, {}, "b"],
    ["unless its stand-in answers", hints, { ...api, state: "waiting", standIn: true }, {}, "a"],
    ["a holder keeps mail through a dialog", { ...hints, holder: "a" }, { ...api, state: "waiting" }, {}, "a"],
    ["a holder keeps mail when another is prompted", { holder: "a" }, {}, recently, "a"],
    ["a better match takes mail that is not yet noticed", { ...hints, holder: "a" }, {}, api, "b"],
    ["noticed mail stays", { ...hints, holder: "a", noticed: true }, {}, api, "a"],
    ["unless its holder can no longer be woken", { holder: "a", noticed: true }, { wakeable: false }, {}, "b"],
    ["ignored mail moves on", { holder: "a", noticed: true, passedBy: ["a"] }, {}, {}, "b"],
    ["mail that all ignored has no holder", { passedBy: ["a", "b"] }, {}, {}, undefined],
    ["named mail goes to its name, wakeable or not", named, { wakeable: false }, recently, "a"],
    ["named mail waits for its name", named, { name: "c" }, {}, undefined],
    ["after a day it does not", { ...named, storedAt: new Date(9 * DAY_MS) }, { name: "c" }, recently, "b"],
    ["a reply goes to the asker", reply, api, { ...api, ...recently }, "a"],
    ["or to its repository, before a namesake elsewhere", reply, { repo: "blog" }, api, "b"],
    ["or waits", reply, { name: "c" }, {}, undefined],
  ])("%s", (_, delivery, a, b, expected) => {
    const session = { state: "idle", wakeable: true, headless: false, promptedAt: null, repo: null, branch: null }
    const sessions = [
      { ...session, id: "a", name: "a", ...a },
      { ...session, id: "b", name: "b", ...b },
    ]
    const mail = { route: {}, storedAt: now, noticed: false, holder: null, passedBy: [], ...delivery }
    const landingIn = ({ state, standIn }) => (state === "idle" || standIn ? "now" : "when_idle")
    expect(chooseSession(mail, sessions, now, landingIn)?.id).toBe(expected)
    expect(chooseSession(mail, sessions.toReversed(), now, landingIn)?.id).toBe(expected)
  })
})

describe("attention", () => {
  const now = new Date("2027-01-04T21:30:00Z")
  const night = { from: 22 * 60, to: 8 * 60 }
  const lands = (rules, mail = {}, state = "idle") =>
    INTENTS.map((intent) =>
      landing(
        { intent, sender: "ana", room: "beta", stranger: false, recipient: "ben", guards: true, ...mail },
        { state, ownWork: false, asksFirst: true },
        { ...DEFAULT_ATTENTION, ...rules },
        now,
      ),
    ).join(" ")

  test.each([
    ["focus", { focusUntil: +now + 1 }, {}, "held held now"],
    ["one's own sessions in focus", { focusUntil: +now + 1 }, { sender: "ben" }, "now now now"],
    ["focus that has ended", { focusUntil: +now }, {}, "now now now"],
    ["night in Paris", { quiet: { ...night, timeZone: "Europe/Paris" } }, {}, "held held now"],
    ["evening in London", { quiet: { ...night, timeZone: "Europe/London" } }, {}, "now now now"],
    ["morning in Tokyo", { quiet: { ...night, timeZone: "Asia/Tokyo" } }, {}, "held held now"],
    ["a muted person", { muted: { ana: null } }, {}, "held held held"],
    ["a muted room", { muted: { beta: +now + 1 } }, {}, "held held held"],
    ["a mute that has ended", { muted: { ana: +now } }, {}, "now now now"],
    ["a stranger in focus", { focusUntil: +now + 1 }, { stranger: true }, "held held held"],
  ])("%s", (_, rules, mail, expected) => expect(lands(rules, mail)).toBe(expected))

  test("a stranger waits for idle", () =>
    expect(lands({}, { stranger: true }, "busy")).toBe("when_idle when_idle when_idle"))
})
