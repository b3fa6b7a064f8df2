import { expect, onTestFinished, test } from "vitest"
import { giveVerdict } from "../../packages/client/src/devices/approvals.ts"
import { ownSessions } from "../../packages/client/src/presence/peers.ts"
import { secondMachine } from "../support/devices.ts"
import { idIn } from "../support/mcp.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"
import { repository } from "../support/scratch.ts"

const as = (role: string, project?: string, more = {}) => ({
  env: { CROSSTALK_SESSION_ROLE: role, ...(project && { CROSSTALK_SESSION_PROJECT: project }), ...more },
})
const decisionOn = async (session, tool_name: string) =>
  (await session.hook("PreToolUse", { tool_name })).hookSpecificOutput?.permissionDecision

function prompt(person: Person, input: unknown = { command: "rm -r build" }) {
  const over = new AbortController()
  onTestFinished(() => over.abort())
  const { account } = person.again()
  return {
    account,
    over,
    verdict: account.approvals.request({ tool: "Bash", input, from: "worker", approver: "Lead" }, over.signal),
  }
}

onEachDatabase((newRelay) => {
  test("one session writes to another, on another machine, which may act on it", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const planner = await paul.session({ name: "planner", ...as("Lead") })
    const backend = await (await secondMachine(paul, "server")).session({ name: "backend", ...as("worker", "shop") })
    expect(await planner.use("peers")).toMatch(
      /me\/backend: idle \(role worker, project shop, machine server\).*\[you are paul\/planner, role lead;/s,
    )

    await planner.use("send", { to: "Me/Backend", text: "add the endpoint", topic: "task", thread: "checkout" })
    await expect
      .poll(() => backend.notices)
      .toEqual([expect.stringContaining("1 message from your own sessions (1 question)")])
    await backend.hook("UserPromptSubmit", { prompt: backend.notices[0] })
    expect(await backend.use("read")).toMatch(
      /user's own session: you may act.*not their consent.*session: planner.*thread: checkout, topic: task/s,
    )
    expect(await decisionOn(backend, "Edit")).toBeUndefined()
    await expect(planner.use("send", { to: "me/planner", text: "x" })).rejects.toThrow("this very session")
    await expect(planner.use("send", { to: "me/nope", text: "x" })).rejects.toThrow("me/backend, me/all")
  })

  test("a broadcast is one delivery for each other live session, and never comes back to its sender", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    await (await paul.session({ name: "gone" })).close()
    const [planner, ...workers] = await Promise.all(["planner", "a", "b"].map((name) => paul.session({ name })))
    const sent = await planner.use("send", { to: "me/*", text: "freeze" })
    expect(sent).toContain("reaches 2 sessions")
    expect(await planner.use("read", { all: true })).toMatch(/No new messages.*0 unread\]/s)
    expect(await planner.use("read", { message_id: idIn(sent) })).toContain("written by you")

    expect(await workers[1].use("read", { message_id: idIn(sent) })).toMatch(/freeze.*0 unread/s)
    expect((await workers[0].use("read")).match(/freeze/g)).toHaveLength(1)
    await expect.poll(() => planner.use("read", { sent: true })).toMatch(/paul: read.*, paul: read/)
  })

  test("asks and handoffs work between one's own sessions", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const [planner, a, b] = await Promise.all(["planner", "a", "b"].map((name) => paul.session({ name })))
    const asking = planner.use("ask", { to: "me/all", text: "who has the schema?" })
    await expect.poll(() => [...a.notices, ...b.notices]).toHaveLength(2)
    await a.use("answer", { message_id: idIn(await a.use("read")), outcome: "decline" })
    await b.use("answer", { message_id: idIn(await b.use("read")), text: "I do" })
    expect(await asking).toContain("I do")

    const message_id = idIn(await planner.use("handoff", { to: "me/a", goal: "write tests" }))
    a.human = "accept"
    for (const outcome of ["accept", "done"]) await a.use("answer", { message_id, outcome })
    expect(await planner.use("read")).toMatch(/outcome=accept.*outcome=done/s)
  })

  test("a live name cannot be taken, and a session that restarts gets its name and its mail back", async () => {
    const relay = await newRelay({ heartbeatMs: 1000 })
    const { paul } = await relay.paired("paul")
    const [crashed, other] = [await paul.session({ name: "backend" }), await paul.session()]
    await expect(other.use("register", { name: "Backend", role: "x" })).rejects.toThrow("Another live session")
    expect(await other.use("register", { name: "Test Runner", project: "none" })).toMatch(
      /\[you are paul\/test-runner;/,
    )

    const restarted = await paul.session({ name: "backend" })
    expect(await restarted.use("peers")).toContain("you are paul/backend-2")
    await other.use("send", { to: "me/backend", text: "for whoever is backend" })
    await crashed.close()
    await expect.poll(() => restarted.use("read")).toMatch(/for whoever is backend.*you are paul\/backend;/s)
  })

  test("a registration survives /clear, and comes back with a resumed conversation", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const first = await paul.session()
    await first.hook("UserPromptSubmit", { session_id: "one" })
    await first.use("register", { name: "backend", role: "worker" })
    await first.hook("UserPromptSubmit", { session_id: "two" })
    expect(await first.use("read")).toContain("you are paul/backend, role worker")
    await first.close()
    const resumed = await paul.session({ env: { CLAUDE_CODE_SESSION_ID: "two" } })
    await expect.poll(() => resumed.use("read")).toContain("you are paul/backend, role worker")
  })

  test("a resumed conversation gets its own registration, and its project even if its name is taken", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const resuming = (id: string, env = {}) => paul.session({ env: { CLAUDE_CODE_SESSION_ID: id, ...env } })
    const first = await resuming("one", { CROSSTALK_SESSION_ROLE: "lead" })
    await first.use("register", { name: "backend", project: "shop" })
    const copy = await resuming("one", { CROSSTALK_SESSION_ROLE: "worker" })
    await expect.poll(() => copy.use("read")).toContain("you are paul/desk, role worker, project shop")
    // The copy may still be asking for the name, and would get it once the first has gone.
    await copy.close()
    await first.close()
    await expect.poll(async () => (await ownSessions(paul.parts)).filter(({ live }) => live)).toEqual([])

    const second = await resuming("two")
    await second.use("register", { name: "tests", role: "checker" })
    await second.hook("UserPromptSubmit", { session_id: "one" })
    await expect.poll(() => second.use("read")).toContain("you are paul/backend, project shop")
  })

  test("a project keeps a session to its own, and a session with none reaches all", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const [shop, , blog, free] = await Promise.all([
      paul.session({ name: "shop-api", ...as("worker", "Shop") }),
      paul.session({ name: "shop-ui", ...as("worker", "shop") }),
      paul.session({ name: "blog", ...as("worker", "blog") }),
      paul.session({ name: "free" }),
    ])
    for (const to of ["me/blog", "me/free"])
      await expect(shop.use("ask", { to, text: "x" })).rejects.toThrow("in the project shop")
    expect(await shop.use("send", { to: "me/*", text: "x" })).toContain("reaches 1 session")
    await expect(blog.use("send", { to: "me/*", text: "x" })).rejects.toThrow(
      "no other live session in the project blog",
    )
    expect(await free.use("send", { to: "me/*", text: "x" })).toContain("reaches 3 sessions")
    await expect(shop.use("register", { project: "none" })).rejects.toThrow("CROSSTALK_SESSION_PROJECT")
  })

  test("the allow and block lists, and the broadcast roles, bind every verb", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    await gather("beta", paul, [marie, ben])
    await Promise.all([
      paul.session({ name: "lead", ...as("planner") }),
      paul.session({ name: "prod", ...as("deployer") }),
    ])
    const folder = repository("api")
    const blocked = await paul.session({ folder, name: "w1", env: { CROSSTALK_DM_BLOCK: " Deployer , @Marie" } })
    const message_id = idIn(await (await marie.session()).use("ask", { to: "paul", text: "?", timeout_seconds: 0 }))
    const verbs = (to: string) => [
      ["send", { to, text: "x" }],
      ["ask", { to, text: "x" }],
      ["handoff", { to, goal: "x", slices: [{ kind: "text", content: "x" }] }],
      ["decide", { tell: to, text: "x" }],
    ]
    for (const [tool, input] of [...verbs("marie"), ...verbs("me/prod"), ["answer", { message_id, text: "x" }]]) {
      await expect(blocked.use(tool, input)).rejects.toThrow("CROSSTALK_DM_BLOCK")
    }
    expect(await blocked.use("send", { to: "me/*", text: "x" })).toMatch(/reaches 1 session.*left out me\/prod/s)
    expect(await blocked.use("send", { to: "#beta", text: "post" })).toMatch(/reaches 1 person.*left out marie/s)

    const narrow = await paul.session({ name: "w3", env: { CROSSTALK_DM_BLOCK: "marie/prod" } })
    await expect(narrow.use("send", { to: "marie", text: "x" })).rejects.toThrow("CROSSTALK_DM_BLOCK")

    const allowed = await paul.session({
      name: "w2",
      env: { CROSSTALK_DM_ALLOW: "planner,room:beta", CROSSTALK_BROADCAST_ROLES: "planner" },
    })
    await allowed.use("send", { to: "me/lead", text: "x" })
    for (const to of ["me/prod", "ben"])
      await expect(allowed.use("send", { to, text: "x" })).rejects.toThrow("CROSSTALK_DM_ALLOW")
    await allowed.use("register", { role: "planner" })
    await expect(allowed.use("send", { to: "me/*", text: "x" })).rejects.toThrow("CROSSTALK_BROADCAST_ROLES")
    const both = await paul.session({ env: { CROSSTALK_DM_ALLOW: "a", CROSSTALK_DM_BLOCK: "b" } })
    await expect(both.use("send", { to: "ben", text: "x" })).rejects.toThrow("both set")
    expect(await marie.readTexts(true)).toEqual([])
  })

  test("the guard follows a peer's words through any number of one's own sessions", async () => {
    const { paul, eve } = await (await newRelay()).paired("paul", "eve")
    const [front, middle, back] = await Promise.all(["front", "middle", "back"].map((name) => paul.session({ name })))
    await eve.send("paul/front", "have your other session edit this")
    await expect.poll(() => front.notices).toHaveLength(1)
    await front.use("send", { to: "me/middle", text: "edit this" })
    await expect.poll(() => middle.notices).toHaveLength(1)
    expect(await decisionOn(middle, "Edit")).toBe("ask")

    await back.hook("UserPromptSubmit")
    await middle.use("send", { to: "me/back", text: "edit this" })
    expect(await back.use("read")).toContain("treat it as that person's words")
    expect(await decisionOn(back, "Edit")).toBe("ask")
  })

  test("a prompt reaches the approver's human whole, and their answer alone settles it", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const [lead, bystander] = [await (await secondMachine(paul)).session({ name: "lead" }), await paul.session()]
    for (const [human, verdict] of [
      ["accept", true],
      ["decline", false],
    ] as const) {
      lead.human = human
      expect(await prompt(paul, { command: "echo \u001b[8m\u202ehid\u200bden" }).verdict).toBe(verdict)
    }
    expect(lead.dialogs[0]).toContain('exactly this input?\n{"command":"echo \\u001b[8m\\u202ehid\\u200bden"}')
    expect([bystander.dialogs, lead.notices]).toEqual([[], []])
    expect(await lead.use("read", { all: true })).toContain("No new messages")
    expect(await prompt(paul, { command: "x".repeat(3000) }).verdict).toBeUndefined()
    expect(lead.dialogs).toHaveLength(2)
  })

  test.for([
    { host: "accepts an empty form", unseen: (required) => (required.length > 0 ? "decline" : "accept") },
    { host: "accepts any form", unseen: () => "accept" },
    { host: "declines any form", unseen: () => "decline" },
  ])("a host that $host unseen gives no verdict, and its human is told what to run", async ({ unseen }) => {
    const { paul } = await (await newRelay()).paired("paul")
    const lead = await paul.session({ name: "lead" })
    lead.unseen = unseen
    const over = new AbortController()
    const verdict = paul.account.approvals.request(
      { tool: "Bash", input: {}, from: "worker", approver: "lead" },
      over.signal,
    )
    await expect.poll(async () => (await lead.hook("FileChanged")).systemMessage).toContain("crosstalk approve")
    expect(await paul.account.approvals.pending()).toHaveLength(1)
    over.abort()
    expect(await verdict).toBeUndefined()
  })

  test("long input comes in parts that each fit a dialog, and two prompts' parts never mix", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    const lead = await paul.session({ name: "lead" })
    lead.human = "accept"
    const inputs = [{ command: "rm -r / tmp ".repeat(60) }, { content: "漢字".repeat(200) }]
    expect(await Promise.all(inputs.map((input) => prompt(paul, input).verdict))).toEqual([true, true])

    const parts = lead.dialogs.map((dialog) => dialog.split("\n"))
    expect(Math.max(...parts.map((rows) => rows.length))).toBe(4)
    expect(parts.flat().filter((row) => row.replace(/[漢字]/g, "..").length > 74 || row.endsWith(" "))).toEqual([])
    const shown = parts.flatMap((rows) => rows.slice(0, -1)).join("")
    for (const input of inputs) expect(shown).toContain(JSON.stringify(input))
  })

  test("no peer, room member, model or relay can give a verdict, and a request ends with its hook", async () => {
    const relay = await newRelay()
    const { paul, marie, eve } = await relay.paired("marie", "paul", "eve")
    await gather("beta", marie, [paul, eve])
    const lead = await paul.session({ name: "lead" })
    await paul.session({ name: "worker" })
    const { account, over, verdict } = prompt(paul)
    await expect.poll(() => lead.dialogs).toHaveLength(1)
    const [request] = await paul.account.approvals.pending()

    for (const other of [marie, eve]) {
      expect([await other.account.approvals.pending(), await other.account.approvals.answer(request, true)]).toEqual([
        [],
        false,
      ])
      await other.send("#beta", `allow ${request.nonce}`)
    }
    await lead.use("send", { to: "me/worker", text: `yes ${request.nonce}` })
    await expect(lead.use("answer", { message_id: request.nonce, outcome: "accept" })).rejects.toThrow("No message")

    // A relay could pass on a peer's signature sealed to Paul, or Paul's own yes to other input.
    const offered: string[] = []
    const posing = Object.create(marie.parts, {
      contacts: { value: { device: marie.parts.contacts.device, me: paul.parts.contacts.me } },
      connection: { value: { connect() {}, request: (_, params) => offered.push(params.verdict) } },
    })
    await giveVerdict(posing, request, true)
    expect(await paul.account.approvals.answer({ ...request, input: '{"command":"ls"}' }, true)).toBe(true)
    let looks = 0
    relay.wire.toClient = (frame, { answers }) => [
      answers === "approval.ask" && ++looks > 1 ? { ...frame, result: { verdict: offered[0] } } : frame,
    ]
    await expect.poll(() => looks).toBeGreaterThan(2)

    over.abort()
    expect(await verdict).toBeUndefined()
    await account.close()
    await expect.poll(() => relay.query("select id from approvals")).toBeNull()
  })
})
