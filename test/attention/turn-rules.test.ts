/** Drives a real session through random days, and checks both rules against only what its host could see. */
import { readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { expect, test } from "vitest"
import { onEachDatabase } from "../support/relay.ts"

const agent = fc.constantFrom("", "", "a", "b")
const happening = fc.oneof(
  { weight: 2, arbitrary: fc.record({ is: fc.constant("prompt"), by: fc.constantFrom("human", "task") }) },
  {
    weight: 3,
    arbitrary: fc.record({ is: fc.constant("mail"), intent: fc.constantFrom("fyi", "fyi", "question", "blocking") }),
  },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("own mail") }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("wake") }) },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("read"), agent }) },
  { weight: 4, arbitrary: fc.record({ is: fc.constant("act"), agent, yes: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("subagent"), agent: fc.constantFrom("a", "b") }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("stop"), background: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("restart") }) },
)

/** Takes the notice that waits for a hook, as the waiter does. */
function collectNotice(home: string): string | undefined {
  const folder = join(home, "run", String(process.ppid))
  const [file] = readdirSync(folder).filter((name) => name.endsWith(".notice"))
  const notice = file && readFileSync(join(folder, file), "utf8")
  if (file) rmSync(join(folder, file))
  return notice
}

onEachDatabase(
  (newRelay) => {
    test("no steering and no stalling, whatever happens", { timeout: 600_000 }, async () => {
      const { eve, ben } = await (await newRelay()).paired("eve", "ben")
      await ben.account.attention.setBudgets({ notices: "off", exchanges: "off" })
      const seen = { guarded: 0, free: 0, peerTurns: 0, keptOut: 0 }
      let count = 0

      const day = async (mode: string, happenings) => {
        await ben.readTexts(true)
        rmSync(join(ben.home, "run"), { recursive: true, force: true })
        const open = () => ben.session({ name: "main", wake: "hooks", env: { CLAUDE_CODE_SESSION_ID: "one" } })
        let session = await open()
        const hook = (event, fields = {}) => session.hook(event, { permission_mode: mode, ...fields })
        let turn: "human" | "work" | "peer" | undefined
        let everGuarded = false
        let [background, collaborating] = [false, false]
        /** Whether Eve's words are with the main agent, or may be, with no human's prompt or yes since. */
        let [steerable, mayBeGuarded, steeredInPeerTurn] = [false, false, false]
        const subagents = new Map<string, boolean>()
        const unread = new Map<string, { intent: string; withPrompt?: boolean; sure?: boolean }>()
        const lift = () => {
          ;[steerable, mayBeGuarded, steeredInPeerTurn] = [false, false, false]
          for (const id of subagents.keys()) subagents.set(id, false)
        }
        const noticed = (notice: string | undefined, startsTurn: boolean) => {
          if (!notice) return
          const fromEve = /from [^(]*eve/.test(notice)
          const atWork = startsTurn ? background || collaborating : turn !== "peer"
          // No stalling: only blocking interrupts, or a question in a turn that asks first.
          if (fromEve && atWork) {
            const allowed = !startsTurn && mode === "default" ? ["blocking", "question"] : ["blocking"]
            expect(
              [...unread.values()].some(({ intent }) => allowed.includes(intent)),
              notice,
            ).toBe(true)
            expect(notice).not.toContain("fyi")
          }
          collaborating ||= notice.includes("your own sessions")
          if (startsTurn) turn = fromEve ? "peer" : "work"
          mayBeGuarded ||= fromEve && startsTurn
          if (fromEve && startsTurn) seen.peerTurns += 1
        }
        const noticeOf = (output) => output.hookSpecificOutput?.additionalContext

        await hook("Stop")
        for (const { is, ...it } of happenings) {
          const running = it.agent ? subagents.has(it.agent) : turn !== undefined
          if (is === "mail") {
            const text = `eve-${count++}-`
            const { lowered } = await eve.send("ben", text, { intent: it.intent })
            unread.set(text, { intent: lowered ? "question" : it.intent })
            await session.use("peers")
          } else if (is === "own mail") {
            await ben.send("me/main", "report")
            await session.use("peers")
          } else if (is === "prompt" && it.by === "human") {
            await hook("UserPromptSubmit", { prompt: "go on" })
            for (const mail of unread.values()) mail.withPrompt = true
            ;[turn, collaborating] = ["human", false]
            lift()
          } else if (is === "prompt" && !turn && background) {
            turn = "work"
            steeredInPeerTurn = false
            noticed(noticeOf(await hook("UserPromptSubmit", { prompt: "<task-notification>" })), false)
          } else if (is === "wake" && !turn) {
            const prompt = collectNotice(ben.home)
            noticed(prompt, true)
            if (turn === "work") steeredInPeerTurn = false
            if (prompt) noticed(noticeOf(await hook("UserPromptSubmit", { prompt })), turn === "peer")
          } else if (is === "read" && running) {
            await hook("PreToolUse", {
              tool_name: "mcp__plugin_crosstalk_crosstalk__crosstalk_read",
              agent_id: it.agent,
            })
            const text = await session.use("read")
            collaborating ||= text.includes("report")
            seen.keptOut += Number(text.includes("Left out"))
            for (const [words, { withPrompt, intent }] of unread) {
              if (!text.includes(words)) continue
              unread.delete(words)
              // No stalling: the session's own work reads no fyi that nobody has been there for.
              if (turn === "work" && !mayBeGuarded && !withPrompt && !everGuarded) expect(intent).not.toBe("fyi")
              mayBeGuarded = true
              if (withPrompt) continue
              steerable = true
              steeredInPeerTurn ||= turn === "peer"
              if (it.agent) subagents.set(it.agent, true)
            }
          } else if (is === "act" && running) {
            const call = { tool_name: "Edit", tool_use_id: `call-${count++}`, agent_id: it.agent }
            const asks = (await hook("PreToolUse", call)).hookSpecificOutput?.permissionDecision === "ask"
            // No steering.
            if (it.agent ? subagents.get(it.agent) : steerable) expect(asks).toBe(true)
            if (!mayBeGuarded) expect(asks).toBe(false)
            seen[asks ? "guarded" : "free"] += 1
            if (!asks || it.yes) await hook("PostToolUse", call)
            if (asks && it.yes && !(turn === "peer" && steeredInPeerTurn)) {
              steerable = false
              for (const id of subagents.keys()) subagents.set(id, false)
            }
            if (!it.agent) noticed(noticeOf(await hook("PostToolBatch")), false)
          } else if (is === "subagent" && turn) {
            await hook("SubagentStart", { agent_id: it.agent })
            subagents.set(it.agent, steerable)
          } else if (is === "stop" && turn) {
            background = it.background
            turn = undefined
            if (!background) subagents.clear()
            noticed(noticeOf(await hook("Stop", { background_tasks: background ? "[{}]" : "[]" })), true)
          } else if (is === "restart") {
            await session.close()
            session = await open()
            await hook("FileChanged")
          }
          everGuarded ||= mayBeGuarded
        }
        await session.close()
      }
      const days = fc.asyncProperty(
        fc.constantFrom("default", "acceptEdits"),
        fc.array(happening, { minLength: 40, maxLength: 60 }),
        day,
      )
      await fc.assert(days, { seed: 12, numRuns: 60, endOnFailure: true })
      for (const [what, times] of Object.entries(seen)) expect(times, what).toBeGreaterThan(3)
    })
  },
  ["PostgreSQL"],
)
