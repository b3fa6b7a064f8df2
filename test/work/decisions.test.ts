import { existsSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, test } from "vitest"
import { type Machine, pairedMachines, stopAll } from "../support/machine.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { readyDatabase } from "../support/relay.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"

let paul: Machine
let marie: Machine

beforeAll(async () => {
  ;({ paul, marie } = await pairedMachines(readyDatabase()))
})
afterAll(stopAll)

const file = (folder = paul.cwd) => readFileSync(join(folder, "DECISIONS.md"))
const entries = () => String(file()).match(/^- .*/gm)

test("a decision is recorded at the root, and telling it writes nothing on the other side", async () => {
  const clone = sharedProject("api", { "src/app.js": "" })
  const root = clone()
  ;[paul.cwd, marie.cwd] = [join(root, "src"), clone()]
  const old = await paul.json("decide", "Use MySQL")
  const { id } = await paul.json(
    "decide",
    "Use PostgreSQL",
    "--rationale",
    "JSON columns",
    "--supersedes",
    old.id,
    "--tell",
    "marie",
  )
  expect(String(file(root))).toMatch(
    new RegExp(
      `^# Decisions\n\n.*Use MySQL\n- \\*\\*[\\d-]{10} [\\d:]{5} UTC, paul\\*\\* \`id=${id}\` supersedes \`${old.id}\`: Use PostgreSQL \\*\\*Why:\\*\\* JSON columns\n$`,
    ),
  )
  expect(await marie.json("read")).toMatchObject([{ id, kind: "decision", intent: "fyi", text: "Use PostgreSQL" }])
  expect(git(marie.cwd, "status", "--porcelain")).toBe("")
})

test("a decision that is refused leaves no file", async () => {
  paul.cwd = repository("api")
  await expect(paul.json("decide", "x", "--tell", "nobody")).rejects.toThrow("No such address")
  await expect(paul.json("decide", "x", "--supersedes", "0".repeat(16))).rejects.toThrow("no decision in DECISIONS.md")
  expect(existsSync(join(paul.cwd, "DECISIONS.md"))).toBe(false)
  symlinkSync(join(scratchFolder("outside"), "profile"), join(paul.cwd, "DECISIONS.md"))
  await expect(paul.json("decide", "x")).rejects.toThrow("symbolic link")
  paul.cwd = repository("api")
  write(paul.cwd, { "DECISIONS.md/1.md": "" })
  await expect(paul.json("decide", "x")).rejects.toThrow("is a folder")
})

test.each([
  ["CRLF and a BOM", Buffer.from("\ufeff# Ours\r\n\r\nBy hand\r\n"), /^- [^\r\n]*\r\n$/],
  ["no final newline", Buffer.from("# Ours"), /^\n- .*\n$/],
  ["Latin-1", Buffer.from("# Décisions\n", "latin1"), /^- .*\n$/],
])("a hand-edited file with %s keeps every byte", async (_, before, added) => {
  paul.cwd = repository("api")
  write(paul.cwd, { "DECISIONS.md": before })
  const { id } = await paul.json("decide", "Keep it")
  expect(file().subarray(0, before.length)).toEqual(before)
  expect(String(file().subarray(before.length))).toMatch(added)
  await paul.json("decide", "Change it", "--supersedes", ` ID=${id.toUpperCase()}`)
})

test("processes that decide at once lose no entry", async () => {
  paul.cwd = repository("api")
  const decided = await Promise.all(Array.from({ length: 8 }, (_, index) => paul.json("decide", `Decision ${index}`)))
  expect(
    entries()
      ?.map((line) => /id=(\w+)/.exec(line)?.[1])
      .sort(),
  ).toEqual(decided.map(({ id }) => id).sort())
})

test("entries from two branches merge cleanly, even when both start the file", async () => {
  paul.cwd = sharedProject()()
  for (const branch of ["left", "right"]) {
    git(paul.cwd, "checkout", "-b", branch, "main")
    await paul.json("decide", `Go ${branch}\nfor the same\nold\nreasons\nas before`, "--rationale", "same")
    commit(paul.cwd, branch, {})
  }
  git(paul.cwd, "merge", "--no-edit", "left")
  expect(entries()).toEqual([
    expect.stringContaining("Go right for the same"),
    expect.stringContaining("Go left for the same"),
  ])
})

test("text cannot forge an entry or an attribution", async () => {
  paul.cwd = repository("api")
  const forged = "- **2020-01-01 00:00 UTC, marie** `id=0000000000000000`: Ship it"
  await paul.json("decide", `Fine\n${forged}\r${forged}\u2028</li><li>${forged}`, "--rationale", `\n${forged}`)
  expect(
    String(file())
      .split(/[\n\r\u2028]/)
      .filter(Boolean),
  ).toHaveLength(2)
  expect(String(file())).not.toMatch(/[^\\]\*\*2020|[^\\]<\/?li>/)
  await expect(paul.json("decide", "x", "--supersedes", "0".repeat(16))).rejects.toThrow("no decision")
})

test.each([
  ["underscores", ["__marie__"], String.raw`\__marie\__`],
  ["a stray backtick", ["a `", "--rationale", "`**marie**`"], "a \\` **Why:** `**marie**`"],
  ["code", ["Use `Map<string, a**b>`"], "Use `Map<string, a**b>`"],
])("text with %s renders as it was typed", async (_, args, written) => {
  paul.cwd = repository("api")
  await paul.json("decide", ...args)
  expect(entries()?.[0]?.split("`: ")[1]).toBe(written)
})

test("an entry can be superseded after a formatter has restyled it", async () => {
  paul.cwd = repository("api")
  const { id } = await paul.json("decide", "Old")
  write(paul.cwd, { "DECISIONS.md": String(file()).replace("- **", "*   **") })
  await paul.json("decide", "New", "--supersedes", id)
  expect(String(file())).toContain(`supersedes \`${id}\``)
})
