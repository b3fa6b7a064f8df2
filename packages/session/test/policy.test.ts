import { DEFAULT_ATTENTION, INTENTS, landing } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { guard } from "../src/turn/guard.ts"
import { activityOf, FRESH, guards, step } from "../src/turn/state.ts"

const words = (id, handle, trust?) => ({ id, speakers: [{ person: handle, handle, trust, excerpt: '"hello"' }] })
const eve = words("1", "eve")
const eveAgain = words("2", "eve")
const actor = words("3", "ana", "act")
const worker = { id: "4", speakers: [], ownSession: true }
const relayed = { ...words("5", "eve"), ownSession: true }
const lateAnswer = { ...words("6", "eve"), answers: "my ask" }
const trustedAsk = { ...words("7", "paul", "answer"), asker: words("7", "paul", "answer").speakers[0] }

const prompt = (by) => ({ type: "prompted", by, at: 0 })
const human = prompt("human")
const stop = { type: "ended", background: false, scheduled: [] }
const stopWithTask = { ...stop, background: true }
const acceptEdits = { type: "changed", to: { asksFirst: false } }
const reads = (...mail) => ({ type: "shown", mail })
const wakes = (mail) => [{ type: "announced", as: "wake", mail: [mail] }, prompt("notice"), reads(mail)]
const asked = { type: "questioned", call: "call" }
const yes = [asked, { type: "ran", call: "call", briefs: false }]
const subagent = { type: "subagent_seen", id: "sub", informed: false }
const ownAsk = { type: "sent", ask: "my ask", toOwnSession: false }

const WAKES = "now now now"
const WAITS = "when_idle when_idle now"
const BY_INTENT = "when_idle next_boundary next_boundary"
const ONLY_BLOCKING = "when_idle when_idle next_boundary"

/** After the events: when an untrusted fyi, question and blocking land; and whether the next action takes a yes. */
test.each([
  ["at rest", [], WAKES, undefined],
  ["in a turn that asks first", [human], BY_INTENT, undefined],
  ["in a turn that does not", [acceptEdits, human], ONLY_BLOCKING, undefined],
  ["after a turn", [acceptEdits, human, stop], WAKES, undefined],
  ["with a background task", [human, stopWithTask], WAITS, undefined],
  ["with a scheduled prompt", [human, { ...stop, scheduled: ["check"] }], WAITS, undefined],
  ["with a role", [{ type: "changed", to: { hasRole: true } }], WAITS, undefined],
  ["after writing to its own session", [human, { type: "sent", toOwnSession: true }, stop], WAITS, undefined],
  ["after mail from its own session", [...wakes(worker), stop], WAITS, undefined],
  ["after the host's own message from one", [prompt("own_session"), stop], WAITS, undefined],
  ["once a human has prompted again", [...wakes(worker), stop, human, stop], WAKES, undefined],

  ["in a peer's turn", wakes(eve), BY_INTENT, "ask"],
  ["after a yes in it", [...wakes(eve), ...yes], BY_INTENT, "ask"],
  ["after an unknown prompt, and a yes", [...wakes(eve), stop, prompt("other"), ...yes], BY_INTENT, "ask"],
  ["after a human's prompt", [...wakes(eve), stop, human], BY_INTENT, undefined],
  ["in a turn that a peer started through its own session", [...wakes(relayed), ...yes], BY_INTENT, "ask"],
  ["in a turn that someone with --act started", wakes(actor), BY_INTENT, undefined],
  ["once that trust is gone", [...wakes(actor), { type: "trusted", levels: {} }], BY_INTENT, "ask"],
  ["in a turn that someone with plain trust started", wakes(trustedAsk), BY_INTENT, "ask"],

  ["after a read in mid-turn", [human, reads(eve)], BY_INTENT, "ask"],
  ["after a no to that", [human, reads(eve), asked], BY_INTENT, "ask"],
  ["after a yes", [human, reads(eve), ...yes], BY_INTENT, undefined],
  ["after a yes and a second look", [human, reads(eve), ...yes, reads(eve)], BY_INTENT, undefined],
  ["after a yes and more words", [human, reads(eve), ...yes, reads(eveAgain)], BY_INTENT, "ask"],
  [
    "after words that came while the dialog was open",
    [human, reads(eve), asked, reads(eveAgain), yes[1]],
    BY_INTENT,
    "ask",
  ],
  [
    "when interrupted work resumes",
    [human, stopWithTask, ...wakes(eve), stopWithTask, prompt("other")],
    BY_INTENT,
    "ask",
  ],
  [
    "after one yes in it",
    [human, stopWithTask, ...wakes(eve), stopWithTask, prompt("other"), ...yes],
    BY_INTENT,
    undefined,
  ],
  [
    "after mail that came with the prompt",
    [human, { type: "announced", as: "with_prompt", mail: [eve] }, reads(eve)],
    BY_INTENT,
    undefined,
  ],
  ["after the late answer to its own ask", [human, ownAsk, stop, ...wakes(lateAnswer)], BY_INTENT, undefined],
  ["after an answer to an ask that it never made", wakes(lateAnswer), BY_INTENT, "ask"],
])("%s", (_, events, lands, decision) => {
  const turn = events.reduce(step, FRESH)
  const mail = { sender: "eve", recipient: "me", stranger: false, guards: guards(turn, eveAgain) }
  expect({
    lands: INTENTS.map((intent) => landing({ ...mail, intent }, activityOf(turn), DEFAULT_ATTENTION, new Date())).join(
      " ",
    ),
    decision: guard(turn, { id: "next", subagent: "", effect: "acts" })?.decision,
    reading: guard(turn, { id: "next", subagent: "", effect: "reads" }),
  }).toEqual({ lands, decision, reading: undefined })
})

test.each([
  ["a subagent that began before the read", [human, subagent, reads(eve)], { subagent: "sub" }, undefined],
  ["one that began after it", [human, reads(eve), subagent], { subagent: "sub" }, "ask"],
  ["one that was never seen to begin", [human, reads(eve)], { subagent: "sub" }, "ask"],
  ["one that read it", [human, subagent, { ...subagent, informed: true }, reads(eve)], { subagent: "sub" }, "ask"],
  [
    "one that a peer's turn wrote to",
    [subagent, ...wakes(eve), asked, { ...yes[1], briefs: true }],
    { subagent: "sub" },
    "ask",
  ],
  ["words for a trusted asker", wakes(trustedAsk), { answers: "7" }, "allow"],
  ["files for them", wakes(trustedAsk), { answers: "7", attaches: true }, "ask"],
  ["words for them that someone else may have shaped", [...wakes(trustedAsk), reads(eve)], { answers: "7" }, "ask"],
  ["files, in a turn that someone with --act started", wakes(actor), { attaches: true }, "ask"],
  ["files, in a turn that its own session started", wakes(worker), { attaches: true }, undefined],
  ["consent, in a human's own turn", [human], { consents: true }, "ask"],
])("%s", (_, events, call, decision) => {
  const turn = events.reduce(step, FRESH)
  expect(guard(turn, { id: "next", subagent: "", effect: "acts", ...call })?.decision).toBe(decision)
})
