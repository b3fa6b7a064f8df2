import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { downloadSlice } from "../../packages/client/src/messages/transfer.ts"
import { secondMachine } from "../support/devices.ts"
import { BUILT, Machine } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import type { Person } from "../support/person.ts"
import { PNG } from "../support/png.ts"
import { sharedProject, write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"

const DIFF = { to: "ben", text: "look", slices: [{ kind: "diff" }] }

async function sliceOf({ parts }: Person, result: string): Promise<string> {
  return String((await downloadSlice(parts.connection, (await parts.inbox.get(idIn(result))).message, 0)).data)
}

/** A main checkout with private edits, and a worktree with the work. */
function checkouts() {
  const main = sharedProject()()
  const worktree = `${main} work`
  git(main, "worktree", "add", "-b", "retry", worktree)
  write(main, { "private.txt": "private\n" })
  write(worktree, { "retry.js": "work\n" })
  return { main, worktree }
}

onEachDatabase(
  (newRelay) => {
    test("slices, decisions and presence follow a session into a worktree, and its name stays", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const { main, worktree } = checkouts()
      const session = await ana.session({ folder: main })
      await session.hook("PostToolBatch", { cwd: worktree })
      const sent = await session.use("send", DIFF)
      expect(sent).toContain(`From ${worktree}, on the branch retry: retry.js\n`)
      expect(await sliceOf(ben, sent)).not.toContain("private")
      await session.use("decide", { text: "Retry twice" })
      expect(readFileSync(join(worktree, "DECISIONS.md"), "utf8")).toContain("Retry twice")
      await expect.poll(async () => (await ben.peers())[0].sessions).toMatchObject([{ name: "api", branch: "retry" }])
    })

    test.for([
      { how: "a file tool", call: (worktree) => ["Edit", { file_path: join(worktree, "retry.js") }] },
      { how: "the shell", call: (worktree) => ["Bash", { command: `cd "${worktree}" && sed -i s/a/b/ retry.js` }] },
    ])("edits by $how in another worktree make a send ask for `folder`", async ({ call }) => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const { main, worktree } = checkouts()
      const session = await ana.session({ folder: main })
      await session.hook("UserPromptSubmit", { cwd: main })
      await session.decides(...call(worktree))
      for (const [tool, input] of [
        ["send", DIFF],
        ["handoff", { to: "ben", goal: "go on" }],
        ["decide", { text: "x" }],
      ])
        expect((await session.call(tool, input)).text).toContain(`has lately edited ${worktree}. Pass folder`)
      await session.use("send", { to: "ben", text: "words need no checkout" })

      expect(await sliceOf(ben, await session.use("send", { ...DIFF, folder: worktree }))).toContain("+work")
      expect(await sliceOf(ben, await session.use("send", { ...DIFF, folder: "." }))).toContain("+private")
      expect((await session.call("send", { ...DIFF, folder: sharedProject()() })).text).toContain("is no worktree of")
    })

    test("leaving a worktree does not make the main checkout the work", async () => {
      const { ana } = await (await newRelay()).paired("ana", "ben")
      const { main, worktree } = checkouts()
      const session = await ana.session({ folder: main })
      await session.decides("Edit", { file_path: join(main, "private.txt") }, { cwd: main })
      await session.decides("Edit", { file_path: join(worktree, "retry.js") }, { cwd: worktree })
      expect(await session.use("send", DIFF)).toContain("retry.js")
      await session.hook("PostToolBatch", { cwd: main })
      expect((await session.call("send", DIFF)).text).toContain("Pass folder")
    })

    test("a subagent in a worktree of its own sends that, and casts no doubt on the session's", async () => {
      const { ana } = await (await newRelay()).paired("ana", "ben")
      const { main, worktree } = checkouts()
      const session = await ana.session({ folder: main })
      const subagent = { agent_id: "a", cwd: worktree, tool_use_id: "call" }
      await session.decides("Edit", { file_path: join(worktree, "retry.js") }, subagent)
      await session.decides("mcp__plugin_crosstalk_crosstalk__crosstalk_send", {}, subagent)
      const call = { name: "crosstalk_send", arguments: DIFF, _meta: { "claudecode/toolUseId": "call" } }
      expect(JSON.stringify(await session.client.callTool(call))).toContain("retry.js")
      expect(await session.use("send", DIFF)).toContain("private.txt")
    })

    test("where no edits are reported, a handoff that is being worked on casts the doubt, and its work is not left behind", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const clone = sharedProject()
      const [hers, his] = [clone(), clone()]
      write(his, { "retry.js": "work\n" })
      write(hers, { "private.txt": "private\n" })
      const id = idIn(await (await ben.session({ folder: his })).use("handoff", { to: "ana", goal: "finish it" }))
      const laptop = await (await secondMachine(ana)).session({ folder: clone() })
      const terminal = Object.assign(new Machine(BUILT, hers), {
        env: { PATH: process.env.PATH, CROSSTALK_HOME: ana.home },
      })
      const { worktree } = await terminal.json("take", id)
      const session = await ana.session({ folder: hers })
      expect((await session.call("send", DIFF)).text).toContain(`built in ${worktree}`)
      await expect(terminal.json("handoff", "ben", "back to you")).rejects.toThrow("Pass --folder")

      const done = { message_id: id, outcome: "done" }
      expect((await laptop.call("answer", done)).text).toContain("you took this handoff on another machine")
      expect((await laptop.call("answer", { ...done, slices: [{ kind: "diff" }] })).text).toContain("no unpushed work")
      await session.use("answer", done)
      expect(await session.use("send", DIFF)).toContain("private.txt")
    })

    test("a host's root is the project, wherever the server was started", async () => {
      const { ana } = await (await newRelay()).paired("ana", "ben")
      const { main, worktree } = checkouts()
      const roots = [scratchFolder("notes"), main]
      const session = await ana.session({ roots })
      expect(await session.use("send", DIFF)).toMatch(/private\.txt.*you are ana\/api/s)
      roots.splice(0, 2, worktree)
      await session.client.sendRootsListChanged()
      await expect.poll(() => session.use("send", DIFF)).toContain("retry.js")
    })

    test("two spellings of a remote are one repository, for routing and for hiding", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const api = await ben.session({ folder: repository("api", "git@work:team/api.git") })
      await (await ben.session({ folder: repository("blog") })).hook("UserPromptSubmit")
      await ana.again(repository("api", "https://github.com/team/api")).send("ben", "hi", { intent: "question" })
      await expect.poll(() => api.notices).toHaveLength(1)
      await ben.again(repository("api", "ssh://git@ssh.github.com:443/team/api")).account.attention.hide(true)
      await expect.poll(async () => (await ana.peers())[0].sessions.map(({ name }) => name)).toEqual(["blog"])
    })

    test("a screenshot or an ignored log goes after a human's yes that names it, and a credential never", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const [folder, desktop] = [sharedProject()(), scratchFolder("Desktop")]
      write(desktop, { "Screenshot 9.41\u202fAM.png": PNG, ".ssh/id_ed25519": "x" })
      write(folder, { "build/run.log": "it failed\n", "build/.env": "A=1" })
      const session = await ana.session({ folder })
      const sending = (path: string) =>
        session.call("send", { to: "ben", text: "look", slices: [{ kind: "file", path }] })

      expect((await sending("build/run.log")).text).toContain(`--file ${join(folder, "build/run.log")}`)
      session.human = "decline"
      expect((await sending("build/run.log")).text).toContain("they said no")
      session.human = "accept"
      for (const path of [join(desktop, ".ssh/id_ed25519"), "build/.env"])
        expect((await sending(path)).text).toContain("is a credential file")
      expect([session.dialogs.length, await ben.peek()]).toEqual([2, []])
      expect(await sliceOf(ben, (await sending("build/run.log")).text)).toBe("it failed\n")

      const id = idIn((await sending(join(desktop, "Screenshot 9.41 AM.png"))).text)
      expect(session.dialogs.at(-1)?.replaceAll("\n", "")).toContain(join(desktop, "Screenshot 9.41"))
      const bens = await ben.session()
      expect(await bens.use("read", { message_id: id })).not.toContain(desktop)
      const { content } = await bens.client.callTool({ name: "crosstalk_read_slice", arguments: { message_id: id } })
      expect(content[1]).toEqual({ type: "image", mimeType: "image/png", data: PNG.toString("base64") })
    })

    test("arguments are taken as hosts mangle them", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const session = await ana.session({ folder: checkouts().worktree })
      for (const slices of [
        '[{"kind":"diff"}]',
        { kind: "Diff", ref: null },
        ['{"kind":"diff"}', null],
        [{ kind: "diff", ref: "", path: "", content: "", turns: 0 }],
      ])
        expect(
          await session.use("send", { to: ["ben"], text: 8080, intent: " FYI", thread: "null", slices }),
        ).toContain("retry.js")
      await session.use("handoff", {
        to: "ben",
        goal: "null",
        files: '["a.js","b.js"]',
        left: ["x", "y"],
        slices: "[]",
      })
      expect((await ben.peek()).map(({ message }) => message.content).slice(3)).toMatchObject([
        { text: "8080" },
        { text: "null", handoff: { files: ["a.js", "b.js"], left: "x\ny", diff: 0 } },
      ])
      for (const sent of ["true", "1", 1, "True"])
        expect(await session.use("read", { sent, offset: "0", search: "" })).toContain("stored")
      expect((await session.call("read", { all: "maybe" })).text).toContain("all: ")
    })
  },
  ["PostgreSQL"],
)
