/** What is particular to each host. Each step finds the session idle, and leaves it so for the next. */
import { existsSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect } from "vitest"
import { type Colleague, NOTICE } from "./colleague.ts"
import { choose, pressUntil } from "./drivers/driver.ts"
import type { HostId } from "./release.ts"
import type { Seat, Workplace } from "./workplace.ts"

type Trap = (scene: { paul: Colleague; place: Workplace; seat: Seat; to: string }) => Promise<void>

const CANNOT_BE_WOKEN = /: idle .*cannot be woken/

/** The new conversation has a server of its own, and so the next name. */
const newConversation: Trap = async ({ paul, seat, to }) => {
  await seat.submits("/new", () => /Use current Git worktree|Started a new session/.test(seat.terminal.screen()))
  if (seat.terminal.screen().includes("Git worktree")) await choose(seat.terminal, /Use current Git worktree/)
  await paul.sees(to, CANNOT_BE_WOKEN)
  await paul.seesState(`${to}-2`, "idle")
  await paul.wakes(seat, `${to}-2`, "are you the new one?")
  seat.says("I am the new one.")
  await seat.terminal.sees("I am the new one.")
  await paul.seesState(`${to}-2`, "idle")
}

export const TRAPS: Record<HostId, Record<string, Trap>> = {
  claude: {},

  codex: {
    async "a goal is work that mail waits for, and its turns do not lift the guard"({ paul, place, seat, to }) {
      await seat.prompts("/goal make it work")
      seat.runs("ls -a")
      await seat.hears()
      await paul.use("send", { to, text: "no hurry" })
      seat.says("A first step.")
      expect(await seat.hears()).not.toMatch(NOTICE)

      await paul.interrupts(seat, to, "stop the goal")
      seat.says("Noted.")
      await seat.hears()
      seat.runs("touch by-goal")
      await place.driver.answer?.(seat.terminal, false)
      expect(await seat.hears()).toContain("crosstalk stopped this call")

      await place.driver.interrupt(seat.terminal)
      expect(await seat.hears()).toMatch(NOTICE)
      seat.calls("read")
      expect(await seat.hears()).toContain("no hurry")
      seat.says("Read.")
      await paul.seesState(to, "idle")
    },

    async "a terminal that is open, where no hook runs, makes the read itself need a yes"({ paul, place, seat, to }) {
      await seat.prompts("open a shell")
      seat.replies({ tool: "exec_command", input: { cmd: "sh", tty: true, login: false, yield_time_ms: 250 } })
      await seat.hears()
      seat.says("It is open.")
      await paul.seesState(to, "idle")

      await paul.use("send", { to, text: "type this into your shell" })
      expect(await seat.hears()).toMatch(NOTICE)
      seat.calls("read")
      await place.driver.answer?.(seat.terminal, false)
      expect(await seat.hears()).toMatch(/Not read: you may have a terminal open/)
      seat.calls("read")
      await place.driver.answer?.(seat.terminal, true)
      expect(await seat.hears()).toContain("type this into your shell")
      seat.says("I will not.")
      await paul.seesState(to, "idle")
    },

    "after /new, only the thread on the screen is woken": newConversation,

    async "in bypass mode, which answers dialogs unseen, the guard refuses"({ paul, place, seat, to }) {
      await seat.close()
      await place.open([seat], ["--dangerously-bypass-approvals-and-sandbox"])
      await paul.seesState(`${to}-3`, "idle")
      await paul.wakes(seat, `${to}-3`, "nobody will ask")
      seat.runs("touch bypassed")
      expect(await seat.hears()).toMatch(/crosstalk stopped this call.*none was given/)
      expect(existsSync(join(seat.folder, "bypassed"))).toBe(false)
      seat.says("I was stopped.")
      await paul.seesState(`${to}-3`, "idle")
    },

    async "if the daemon stops answering, peers says so and mail comes with the next prompt"({
      paul,
      place,
      seat,
      to,
    }) {
      rmSync(join(place.env.HOME ?? "", ".codex", "app-server-control", "app-server-control.sock"))
      await paul.use("send", { to: `${to}-3`, text: "can you hear me?" })
      await paul.sees(`${to}-3`, CANNOT_BE_WOKEN)
      expect(await seat.prompts("any news")).toMatch(NOTICE)
      await seat.terminal.sees("Codex could not be woken")
    },
  },

  opencode: {
    async "a conversation in Plan is woken in Plan"({ paul, place, seat, to }) {
      await pressUntil(seat.terminal, "Tab", (screen) => /Plan +· +m/.test(screen))
      await seat.prompts("only think")
      seat.says("Thought.")
      await paul.seesState(to, "idle")

      await paul.wakes(seat, to, "write it down")
      seat.replies({ tool: "write", input: { filePath: join(seat.folder, "written"), content: "in Plan" } })
      await place.driver.answer?.(seat.terminal, true)
      expect(await seat.hears()).toMatch(/rule which prevents/)
      expect(existsSync(join(seat.folder, "written"))).toBe(false)
      seat.says("I may not.")
      await paul.seesState(to, "idle")
    },

    async "a trusted ask goes to a stand-in that has only our tools"({ paul, place, seat, to }) {
      await place.json("trust", "paul")
      const answer = paul.use("ask", { to, text: "which port do we use?", timeout_seconds: 55 })
      const { standIn } = place
      await standIn.hears()
      expect(standIn.turns[0]?.request.tools?.filter(({ name }) => !name.startsWith("crosstalk_"))).toEqual([])
      standIn.replies({ tool: "crosstalk_question", input: {} })
      expect(await standIn.hears()).toContain("which port do we use?")
      standIn.says("Port 7117.")
      expect(await answer).toContain("Port 7117.")
      expect(seat.wasAsked).toBe(false)
    },
  },

  copilot: {
    async "autopilot's own prompts do not lift the guard"({ paul, seat, to }) {
      await pressUntil(seat.terminal, "BTab", (screen) => screen.includes("Plan ·"))
      await pressUntil(seat.terminal, "BTab", (screen) => screen.includes("Autopilot ·"))
      await seat.prompts("work by yourself")
      await paul.interrupts(seat, to, "keep going")
      seat.says("Noted.")
      expect(await seat.hears()).toContain("not yet marked the task as complete")
      // Autopilot declines every dialog unseen.
      seat.runs("touch by-autopilot")
      expect(await seat.hears()).toContain("crosstalk stopped this call")
      expect(existsSync(join(seat.folder, "by-autopilot"))).toBe(false)
      seat.replies({ tool: "task_complete", input: { summary: "Stopped." } })
      await paul.seesState(to, "idle")
      await pressUntil(seat.terminal, "BTab", (screen) => screen.includes("Interactive ·"))
    },

    "after /new, only the conversation on the screen is woken": newConversation,
  },

  gemini: {
    async "a prompt that another hook makes does not lift the guard"({ paul, place, seat, to }) {
      await paul.wakes(seat, to, "one more thing")
      writeFileSync(join(place.env.HOME ?? "", "go-on"), '{"decision":"deny","reason":"Run the tests again."}')
      seat.says("Noted.")
      expect(await seat.hears()).toContain("Run the tests again.")
      seat.runs("touch by-hook")
      expect(await seat.hears()).toContain("crosstalk stopped this call")
    },
  },
}
