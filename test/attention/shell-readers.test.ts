import { spawnSync } from "node:child_process"
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import fc from "fast-check"
import { afterAll, describe, expect, test } from "vitest"
import { effectOfShell } from "../../packages/commands/src/index.ts"
import { OTHER_NON_READERS, READERS, WRITERS } from "../../packages/commands/test/lines.ts"
import { git, removeScratch, repository } from "../support/scratch.ts"

afterAll(removeScratch)

const CROSSTALK_READERS = [
  ...["read", "read abc --json", "slice abc 1", "sent", "peers", "status --line", "attention", "admin people"],
  ...["trust list", "invite list", "device list", "-y room list", "trust --help", "help join", "--version"],
].map((words) => `crosstalk ${words}`)

test.each([...READERS, ...CROSSTALK_READERS])("%j only reads", (line) => {
  expect(effectOfShell(line)).toEqual({ onlyReads: true, consents: false, attachesFor: [] })
})

test.each([...WRITERS, ...OTHER_NON_READERS])("%j is not a reader", (line) => {
  expect(effectOfShell(line).onlyReads).toBe(false)
})

test("readers with a writing command spliced in never only read", () => {
  const reader = fc.constantFrom(...[...READERS, ...CROSSTALK_READERS].filter((line) => !line.includes("#")))
  const splices = [
    (writer: string) => writer,
    (writer: string) => `(${writer}\n)`,
    (writer: string) => `echo $(${writer}\n)`,
    (writer: string) => `grep "a $(${writer}\n)" .`,
    (writer: string) => `cat <(${writer}\n)`,
  ]
  fc.assert(
    fc.property(
      fc.array(reader, { minLength: 1, maxLength: 4 }),
      fc.constantFrom(" | ", " && ", "||", ";", "\n"),
      fc.constantFrom(...WRITERS),
      fc.constantFrom(...splices),
      fc.nat(4),
      (readers, joint, writer, splice, position) => {
        expect(effectOfShell(readers.join(joint)).onlyReads).toBe(true)
        expect(effectOfShell(readers.toSpliced(position, 0, splice(writer)).join(joint)).onlyReads).toBe(false)
      },
    ),
    { seed: 12, numRuns: 3000 },
  )
})

describe.skipIf(process.platform !== "linux")("in real bash", () => {
  const installed = (line: string) => !line.startsWith("rg ") || !spawnSync("rg", ["--version"]).error

  function run(line: string) {
    const folder = repository("shop")
    const files = {
      "README.md": "retry\nport\n",
      "docs/a.md": "docs\n",
      "src/a.ts": 'import "zod" // from "zod"\nretry("--flag")\n',
      "src/b.ts": "port\n",
      "traps/-omade": "",
    }
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), text)
    }
    git(folder, "add", ".")
    git(folder, "commit", "-m", "first")
    for (const stashed of [true, false]) {
      writeFileSync(join(folder, "src/b.ts"), "changed\n")
      if (stashed) git(folder, "stash")
    }
    // `git status` may refresh the file times that the index caches, so the index is compared by its entries.
    const contents = () => [
      git(folder, "ls-files", "--stage"),
      ...readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((path) => path !== ".git/index" && statSync(join(folder, path)).isFile())
        .map((path) => `${path}: ${readFileSync(join(folder, path), "base64")}`),
    ]
    const before = contents()
    const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" }
    const { status } = spawnSync("bash", ["-c", line], { cwd: folder, env, stdio: "ignore" })
    return { status, changed: contents().join() !== before.join() }
  }

  test.for(READERS)("%j works and changes nothing", (line, { skip }) => {
    skip(!installed(line))
    expect(run(line)).toEqual({ status: 0, changed: false })
  })

  test.for(WRITERS)("%j changes something", (line, { skip }) => {
    skip(!installed(line))
    expect(run(line).changed).toBe(true)
  })
})
