import { execFileSync } from "node:child_process"
import { generateKeyPairSync } from "node:crypto"
import { rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { MAX_TOOL_RESULT_CHARS } from "@crosstalk/protocol"
import { describe, expect, test, vi } from "vitest"
import { StandInTools } from "../../packages/session/src/stand-in/tools.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"

const SECRET = "hush-hush"
const CLOSED = /^Refused: There is no file at .* that you may see/
const NOT_IN_HISTORY = /^Refused: .* is not a commit in the history of HEAD/

function standInAt(folder: string, job = {}) {
  const marks: string[] = []
  const tools = new StandInTools(
    { asker: "paul", owner: "marie", question: "Where are retries?", slices: [], turns: undefined, folder, ...job },
    { mark: (mark) => void marks.push(mark) },
  )
  const call = async (name: string, args = {}) => {
    const { text, isError } = await tools.call(name, args)
    expect(text.length).toBeLessThan(MAX_TOOL_RESULT_CHARS)
    return isError ? `Refused: ${text}` : text
  }
  return { call, marks }
}

/** Everything that the tools show when no path is named. */
async function allThatShows(folder: string): Promise<string> {
  const { call } = standInAt(folder)
  const commits = (await call("log")).match(/^[0-9a-f]{7,}/gm) ?? []
  const results = [call("question"), call("list"), call("search", { pattern: "." }), call("changes")]
  return (await Promise.all([...results, ...commits.map((commit) => call("changes", { commit }))])).join("\n")
}

const numbered = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n + 1))

describe("the question", () => {
  test("comes fenced, with its small slices and an overview", async () => {
    const folder = sharedProject()()
    commit(folder, "Add retries", { "src/retry.js": "retry()\n" })
    write(folder, { "app.js": "one\n2\nthree\n", "draft.md": "x" })
    const slices = [
      { label: "my log", data: Buffer.from("ECONNRESET") },
      { label: "a long log", data: Buffer.from(numbered(9000, (n) => `entry ${n}`).join("\n")) },
      { label: "a picture", data: Buffer.from([1, 0, 2]) },
    ]
    const { call, marks } = standInAt(join(folder, "src"), { slices })
    const text = await call("question")
    expect(text).toMatch(/paul asks:\n<(untrusted-\w+)>\nWhere are retries\?\n<\/\1>/)
    expect(text).toMatch(/<(untrusted-\w+)>\nmy log\nECONNRESET\n<\/\1>/)
    expect(text).toMatch(/Slice 2 .* is not shown.*\n<(untrusted-\w+)>\na long log\n<\/\1>/)
    for (const fact of ["works in src/", "branch main, with 1 commit not pushed", "Add retries", "app.js (+1 -1)"])
      expect(text).toContain(fact)
    expect(text).toContain("draft.md (new and untracked")
    expect(marks).toEqual(["question-read"])
    expect(await call("slice", { number: 2 })).toMatch(/>\nentry 1\n.*<\/untrusted-\w+>\n\[Lines 1 to \d+ of 9000/s)
    expect(await call("slice", { number: 2, from: 9000 })).toMatch(/>\nentry 9000\n<\//)
    expect(await call("slice", { number: 3 })).toContain("binary")
    expect(await call("slice", { number: 4 })).toBe("Refused: The question has 3 slices.")
  })

  test("loses no word when it is long, and counts as read only at its end", async () => {
    const { call, marks } = standInAt(scratchFolder("plain"), { question: "é".repeat(30_000) })
    const first = await call("question")
    expect(marks).toEqual([])
    const second = await call("question", { from: /from=(\d+)/.exec(first)?.[1] })
    expect((first + second).match(/é/g)).toHaveLength(30_000)
    expect(marks).toEqual(["question-read"])
  })
})

test("long turns start with the latest", async () => {
  const { call } = standInAt(scratchFolder("plain"), { turns: numbered(5000, (n) => `Human: step ${n}`).join("\n") })
  expect(await call("turns")).toMatch(/^\[This is the latest part.*step 5000$/s)
  expect(await call("turns", { from: 1 })).toMatch(/^Human: step 1\n.*use from=\d+\.\]$/s)
})

describe("files", () => {
  test("are listed, searched and read as they are now", async () => {
    const folder = sharedProject()()
    commit(folder, "More", { "gone.js": "Retry", "logo.png": Buffer.from("Retry\0"), ".env.example": "PORT=1" })
    rmSync(join(folder, "gone.js"))
    write(folder, { "app.js": "\ufeffone\r\nRetry twice\r\n", "my docs/né [1].md": "retry\n" })
    const { call } = standInAt(folder)
    expect(await call("list")).toBe(".env.example\n.gitignore\napp.js\nlogo.png\nmy docs/né [1].md")
    expect(await call("list", { name: "*.MD", path: null })).toBe("my docs/né [1].md")
    expect(await call("search", { pattern: "retry" })).toBe(
      "app.js\n1- one\n2: Retry twice\n\nmy docs/né [1].md\n1: retry\n",
    )
    expect(await call("search", { pattern: "Retry", path: "./my docs/" })).toBe("No match in 1 file.")
    expect(await call("read", { path: " app.js " })).toBe("app.js\n1: one\n2: Retry twice")
    expect(await call("read", { path: "logo.png" })).toMatch(/^Refused: logo.png is binary/)
  })

  test("say where they are cut", async () => {
    const folder = repository("api")
    write(folder, { "long.txt": numbered(9000, (n) => `row ${n}`).join("\n"), "min.js": "x".repeat(99_000) })
    const { call } = standInAt(folder)
    expect(await call("read", { path: "long.txt", from: 7, lines: 2 })).toBe(
      "long.txt\n7: row 7\n8: row 8\n[Lines 7 to 8 of 9000. For more, use from=9.]",
    )
    expect(await call("read", { path: "long.txt" })).toMatch(/use from=\d+\.\]$/)
    expect(await call("read", { path: "long.txt", from: 9001 })).toMatch(/past the end/)
    expect(await call("read", { path: "min.js" })).toMatch(/x… \[line cut\]$/)
    expect(await call("search", { pattern: "row" })).toContain("[8978 more matching lines in this file, from line 23.]")
  })

  test("a pattern that is wrong, or would never finish, is refused", async () => {
    const folder = repository("api")
    write(folder, { "a.txt": `${"a".repeat(200)}!` })
    const { call } = standInAt(folder)
    expect(await call("search", { pattern: "retry(" })).toMatch(/^Refused: Invalid regular expression/)
    expect(await call("search", { pattern: "^(a+)+$" })).toMatch(/^Refused: This pattern takes too long/)
    expect(await call("search", { pattern: "!" })).toContain("1: aaa")
  })

  test("a submodule and a nested repository keep their own ignore rules", async () => {
    const folder = sharedProject()()
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", sharedProject("lib")(), "lib")
    git(folder, "clone", sharedProject("tool")(), "tool")
    write(folder, { "lib/build/out": SECRET, "tool/build/out": SECRET, "tool/run.log": SECRET })
    write(folder, { ".gitignore": "*.log\n" })
    const shown = await allThatShows(folder)
    expect(shown).toContain("lib/app.js\n1: one")
    expect(shown).toContain("tool/app.js\n1: one")
    expect(shown).not.toContain(SECRET)
  })
})

describe("what is closed", () => {
  test("cannot be reached by any path", async () => {
    const folder = sharedProject()()
    const outside = scratchFolder("outside")
    write(outside, { "diary.txt": SECRET })
    commit(folder, "Oops", { ".env": SECRET, "deploy/id_rsa": SECRET, "moved/diary.txt": "open" })
    write(folder, { ".env": `${SECRET} 2`, "prod.env": SECRET, "build/out.js": SECRET, ".git/note": SECRET })
    rmSync(join(folder, "moved"), { recursive: true })
    const links = { moved: outside, out: join(outside, "diary.txt"), env: ".env", built: "build", own: ".git" }
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name))
    execFileSync("mkfifo", [join(folder, "pipe")])
    const { call } = standInAt(folder)
    const paths = [
      ...[".env", "./.env", ".env/", "x/../.env", "deploy/id_rsa", "prod.env", "build/out.js", ".git/note", "pipe"],
      ...["moved/diary.txt", "out", "env", "built/out.js", "own/note", join(outside, "diary.txt"), "../outside"],
      ...["HEAD:.env", ":(glob)**/.e*", ":/.en?", "*", ".en[v]", ":!app.js", "--no-index", "-p", "missing.js"],
    ]
    for (const path of paths) {
      expect(await call("read", { path })).toMatch(CLOSED)
      for (const tool of ["list", "search", "log", "changes"])
        expect(await call(tool, { path, pattern: "." })).not.toContain(SECRET)
      expect(await call("changes", { path, commit: "HEAD" })).not.toContain(SECRET)
    }
    const shown = await allThatShows(folder)
    expect(shown).toContain("[2 closed files left out.]")
    expect(shown).not.toMatch(/hush|id_rsa|prod\.env|out\.js/)
  })

  test("a private key is closed whatever its file is called", async () => {
    const folder = sharedProject()()
    const key = String(generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }))
    commit(folder, "Add TLS", { "server.pem": key, "tls.js": "listen()" })
    expect(await standInAt(folder).call("read", { path: "server.pem" })).toMatch(CLOSED)
    const shown = await allThatShows(folder)
    expect(shown).toContain("+listen()")
    expect(shown).not.toContain(key.split("\n")[1])
  })

  const settings = `${numbered(20, (n) => `KEY_${n}=1`).join("\n")}\n${SECRET}\n`
  test.each<[string, (folder: string) => void]>([
    [
      "a file that was committed, then removed and ignored",
      (folder) => {
        commit(folder, "Add", { "local/db.yml": settings })
        git(folder, "rm", "-r", "--cached", "local")
        commit(folder, "Ignore", { ".gitignore": "local/\n" })
      },
    ],
    [
      "a file that is being removed and ignored",
      (folder) => {
        commit(folder, "Add", { "db.yml": settings })
        git(folder, "rm", "--cached", "db.yml")
        write(folder, { ".gitignore": "db.yml\n" })
      },
    ],
    [
      "a file that was renamed to a credential file",
      (folder) => {
        commit(folder, "Add", { "settings.txt": settings })
        git(folder, "mv", "settings.txt", ".env")
        commit(folder, "Rename", {})
      },
    ],
    [
      "a credential file that became a template",
      (folder) => {
        commit(folder, "Add", { ".env": settings })
        git(folder, "mv", ".env", ".env.example")
        commit(folder, "Rename", { ".env.example": settings.replace(SECRET, "") })
      },
    ],
    [
      "a file that gave way to a folder with a credential file",
      (folder) => {
        commit(folder, "Add", { config: "plain" })
        git(folder, "rm", "config")
        commit(folder, "Split", { "config/.env": settings })
      },
    ],
  ])("history does not show %s", async (_, arrange) => {
    const folder = sharedProject()()
    arrange(folder)
    const shown = await allThatShows(folder)
    expect(shown).toContain("+three")
    expect(shown).toContain("closed file")
    expect(shown).not.toContain(SECRET)
  })

  test("no revision reaches a stash, another local branch, a blob or an option", async () => {
    const folder = sharedProject()()
    git(folder, "switch", "-c", "private")
    const hidden = commit(folder, SECRET, { "plan.md": SECRET })
    git(folder, "tag", "v9")
    git(folder, "switch", "main")
    commit(folder, "Oops", { ".env": SECRET })
    write(folder, { "app.js": SECRET })
    git(folder, "stash", "-m", SECRET)
    const { call } = standInAt(folder)
    const revisions = [
      ...[
        "private",
        "v9",
        hidden,
        "stash",
        "stash@{0}",
        "stash^2",
        "stash^{/hush}^",
        "@{-1}",
        ":/hush",
        "HEAD..private",
      ],
      ...["HEAD:.env", git(folder, "rev-parse", "HEAD:.env"), "HEAD^{tree}", "--all", "--output=written"],
    ]
    for (const revision of revisions) {
      expect(await call("log", { revision })).toMatch(NOT_IN_HISTORY)
      expect(await call("changes", { commit: revision })).toMatch(NOT_IN_HISTORY)
      expect(await call("changes", { since: revision })).toMatch(NOT_IN_HISTORY)
    }
    expect(await call("log", { message: "--all" })).toBe("No commits.")
    expect(await allThatShows(folder)).not.toMatch(/hush|private/)
    expect(git(folder, "status", "--porcelain")).toBe("")
  })

  test.each([false, true])("the home folder's dotfiles are closed (kept in git: %s)", async (inGit) => {
    const home = inGit ? repository("home") : scratchFolder("home")
    const files = { ".zshrc": SECRET, ".config/tool/state": SECRET, "notes/todo.md": "open" }
    if (inGit) commit(home, "Dotfiles", files)
    else write(home, files)
    vi.stubEnv("HOME", home)
    const shown = await allThatShows(home).finally(vi.unstubAllEnvs)
    expect(shown).toContain("1: open")
    expect(shown).not.toContain(SECRET)
  })
})

describe("history", () => {
  test("has HEAD, the remote's branches, and what is being changed", async () => {
    const clone = sharedProject()
    const [folder, other] = [clone(), clone()]
    commit(other, "Add billing", { "billing.js": "bill()\n" })
    git(other, "push", "origin", "HEAD:billing")
    git(folder, "fetch")
    git(folder, "mv", "app.js", "main.js")
    commit(folder, "Rename app\n\nIt is the entry point.", {})
    write(folder, { "main.js": "one\n2\nthree\n", ".gitignore": "build/\n" })
    git(folder, "config", "color.ui", "always")
    git(folder, "config", "diff.external", "false")
    const { call } = standInAt(folder)
    expect(await call("log")).toMatch(/^\w+ [\d: +-]+ Example \(origin\/billing\): Add billing$/m)
    expect(await call("log", { revision: "HEAD" })).not.toContain("billing")
    expect(await call("log", { message: "ENTRY point" })).toMatch(/^.*Rename app$/)
    expect(await call("log", { path: "billing.js" })).toMatch(/^.*Add billing$/)
    expect(await call("changes", { commit: "origin/billing" })).toContain("+bill()")
    expect(await call("changes", { commit: "HEAD" })).toMatch(/It is the entry point.\n\napp.js => main.js/)
    expect(await call("changes")).toMatch(/^main.js \(\+1 -1\)\n\ndiff .*-two\n\+2\n three$/s)
    expect(await call("changes", { since: "origin/billing" })).toMatch(/^app.js => main.js \(\+1 -1\)\n\ndiff/)
  })

  test("a long log is paged", async () => {
    const folder = repository("api")
    for (const message of numbered(31, (n) => `Step ${n}`)) git(folder, "commit", "--allow-empty", "-m", message)
    const { call } = standInAt(folder)
    expect(await call("log")).toMatch(/Step 2\n\[For older commits, use skip=30\.\]$/)
    expect(await call("log", { skip: 30 })).toMatch(/^.*Step 1$/)
  })
})

test("a folder that is no repository has files, and no history", async () => {
  const folder = scratchFolder("notes")
  git(folder, "clone", sharedProject()(), "api")
  write(folder, { "a/b.md": "open", ".env": SECRET, "api/build/out": SECRET, "broken/.git/HEAD": "" })
  const { call } = standInAt(folder)
  expect(await call("question")).toMatch(/not a git repository.\n\nFiles:\na\/b.md\napi\/.gitignore\napi\/app.js$/)
  expect(await call("read", { path: "a/b.md" })).toBe("a/b.md\n1: open")
  expect(await call("log")).toMatch(/^Refused: This folder is not a git repository/)
  expect(await allThatShows(folder)).not.toContain(SECRET)
})

test("a repository with no commit shows its work", async () => {
  const folder = repository("api")
  write(folder, { "staged.js": "first\n", "new.js": "x" })
  git(folder, "add", "staged.js")
  const { call } = standInAt(folder)
  expect(await call("question")).toContain("On branch main, with no commit yet.")
  expect(await call("log")).toBe("No commits.")
  expect(await call("changes")).toMatch(/new.js \(new and untracked.*\+first/s)
})

test("a repository with thousands of files gives short results", async () => {
  const folder = repository("big")
  const paths = numbered(6000, (n) => `part-${n % 3}/file-${n}.txt`)
  write(folder, Object.fromEntries(paths.map((path) => [path, "common\n"])))
  commit(folder, "Import", { "zebra.txt": "needle\n" }, "--quiet")
  const { call } = standInAt(folder)
  expect(await call("question")).toContain("part-2/ (2000 files)")
  expect(await call("list", { path: "part-2" })).toMatch(/of 2000\. For more/)
  expect(await call("search", { pattern: "needle" })).toBe("zebra.txt\n1: needle\n")
  expect(await call("search", { pattern: "common" })).toMatch(/\[Cut here: there are more matches/)
  expect(await call("changes", { commit: "HEAD" })).toMatch(/of 600\d\. For more/)
  expect(await call("changes", { commit: "HEAD", path: "zebra.txt" })).toContain("+needle")
})
