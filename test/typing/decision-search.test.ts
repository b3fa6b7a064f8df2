import { readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { searchDecisions } from "@crosstalk/client"
import { MAX_TOOL_RESULT_CHARS } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { Machine } from "../support/machine.ts"
import { sharedProject, write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"

const idOf = (number: number) => number.toString(32).padStart(16, "0")
const entry = (number: number, text: string) => `- **2026-03-01 09:30 UTC, ana** \`id=${idOf(number)}\`: ${text}`

const BY_HAND = `# Decisions

${entry(1, "Queues use Redis")}
  and nothing else **Why:** it is there
* Café menus are cached

## Money

Amounts are integers.

\`\`\`sh
# never floats
\`\`\`

1. Round half to even
`

test.each([
  ["plain", Buffer.from(BY_HAND)],
  ["CRLF and a BOM", Buffer.from(`\ufeff${BY_HAND.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${BY_HAND}`, "utf16le")],
])("a hand-edited file is searched entry by entry: %s", async (_, content) => {
  const folder = sharedProject()()
  write(folder, { "DECISIONS.md": content, "src/a.js": "" })
  const hits = async (words: string) => (await searchDecisions(join(folder, "src"), words)).hits
  expect(await hits("redis ELSE")).toMatchObject([
    { line: 3, id: idOf(1), by: "ana", at: new Date("2026-03-01T09:30Z"), rationale: "it is there" },
  ])
  expect(await hits("cafe")).toEqual([{ line: 5, text: "* Café menus are cached" }])
  expect(await hits("money integers floats")).toMatchObject([{ line: 7 }])
  expect(await hits("money even")).toEqual([{ line: 15, text: "## Money\n1. Round half to even" }])
  expect([...(await hits("redis cached")), ...(await hits("decisions"))]).toEqual([])
})

test("a file that is a link is not followed, and the search says so", async () => {
  const folder = sharedProject()()
  symlinkSync("app.js", join(folder, "DECISIONS.md"))
  expect(await searchDecisions(folder, "two")).toEqual({ hits: [], total: 0, problem: expect.stringContaining("link") })
})

onEachDatabase(
  (newRelay) => {
    test("a newcomer finds what was settled, and whoever was told finds it once", async () => {
      const { ana, ben, newcomer } = await (await newRelay()).paired("ana", "ben", "newcomer")
      const folder = sharedProject()()
      const { account } = ana.again(folder)
      const old = await account.messages.decide({ text: "Set up in __init__ with <Redis>", tell: "ben" })
      const latest = await account.messages.decide({ text: "Drop Redis", rationale: "cost", supersedes: old.id })
      const chat = await ana.send("ben", "redis is slow")
      const file = readFileSync(join(folder, "DECISIONS.md"))

      const found = await (await newcomer.session({ folder })).use("read", { search: "__init__" })
      expect(found).toMatch(/DECISIONS\.md:3 id=\w+ \(superseded by id=\w+\)\n<(untrusted-\w+)>\n.*<Redis>\n<\/\1>/s)
      const bens = new Machine(undefined, folder)
      bens.env.CROSSTALK_HOME = ben.home
      expect(await bens.json("read", "--search", "redis")).toMatchObject([
        { id: latest.id, from: "ana", kind: "decision", decision: { rationale: "cost", supersedes: old.id }, line: 4 },
        { id: old.id, text: "Set up in __init__ with <Redis>", supersededBy: latest.id },
        { id: chat.id },
      ])
      expect(await bens.json("read", "--search", "redis", "--before", "1000000")).toMatchObject([{ id: chat.id }])
      expect(readFileSync(join(folder, "DECISIONS.md"))).toEqual(file)
    })

    test("10,000 entries give one page that says how many more there are", async () => {
      const { ana } = await (await newRelay()).paired("ana")
      const folder = sharedProject()()
      const entries = Array.from({ length: 10_000 }, (_, n) => entry(n, `rule <${n}> ${"long ".repeat(400)}`))
      write(folder, { "DECISIONS.md": entries.join("\n") })
      const session = await ana.session({ folder })
      const page = await session.use("read", { search: "rule" })
      expect(page).toMatch(/rule <9999>.*rule <9980>.*Found 10000 in DECISIONS\.md, and showed the last 20/s)
      expect(page.length).toBeLessThan(MAX_TOOL_RESULT_CHARS)
      expect(await session.use("read", { search: "<0>" })).toContain("DECISIONS.md:1 ")
    })
  },
  ["embedded"],
)
