import { generateKeyPairSync } from "node:crypto"
import { rmSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { commitPassages } from "../../packages/client/src/git/commits.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git } from "../support/scratch.ts"
import { numbered, TOKEN, withAnaAndBen } from "./support.ts"

const LINE = `const fixture = "${TOKEN}"\n`
const OTHER = `const live = "ghp_${"Zy7x".repeat(9)}"\n`
const privateKey = () =>
  generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" })
const KEY = privateKey()
const FILES = {
  "a.js": `one\n${LINE}two\n${numbered(30, " indented")}`,
  "b.js": "b\n",
  ".env": "A=1\nB=2\n",
  "key.txt": KEY,
  "blob.bin": `\0\n${LINE}`,
}
const A = FILES["a.js"]
const SENT = /^sent$/

/** A file set to null is deleted. */
function change(folder: string, files) {
  for (const [path, content] of Object.entries(files)) {
    if (content === null) rmSync(join(folder, path))
    else write(folder, { [path]: content as string })
  }
}

withAnaAndBen((pair) => {
  const outcome = (sending) =>
    sending.then(
      () => "sent",
      ({ message }) => message,
    )

  test.each([
    ["an edit beside a pushed token", { "a.js": A.replace("two", "2") }, SENT],
    ["a removed token", { "a.js": A.replace(LINE, "") }, SENT],
    ["a token that moved to another file", { "a.js": A.replace(LINE, ""), "b.js": `b\n  ${LINE}` }, SENT],
    ["a token copied from an untouched file", { "c.js": `c\n${LINE}` }, SENT],
    ["a renamed file", { "a.js": null, "z.js": A.replace("one", "1") }, SENT],
    ["a renamed credential file", { ".env": null, "prod.env": FILES[".env"] }, SENT],
    ["a deleted credential file and key", { ".env": null, "key.txt": null, "blob.bin": null }, SENT],
    ["a changed binary file with a pushed token", { "blob.bin": `\0\0\n${LINE}` }, SENT],
    ["a new token beside a pushed one", { "a.js": A.replace("two\n", OTHER) }, /a\.js.*line 3/],
    ["a new token beside a copied one", { "c.js": LINE + OTHER }, /c\.js.*line 2/],
    ["a new token in a renamed file", { "a.js": null, "z.js": A + OTHER }, /z\.js.*line 34/],
    ["a new token in a binary file", { "blob.bin": `\0\n${OTHER}` }, /blob\.bin.*line 2/],
    ["a key replaced between its pushed first and last lines", { "key.txt": privateKey() }, /key\.txt.*line 1/],
    ["new content in a credential file", { ".env": "A=1\nB=3\n" }, /\.env.* is a credential file/],
  ])("%s, uncommitted and committed", async (_, files, expected) => {
    const { ana } = await pair()
    const hers = sharedProject("api", FILES)()
    change(hers, files)
    expect(await outcome(ana.sendDiff(hers))).toMatch(expected)
    commit(hers, "Change", {})
    expect(await outcome(ana.handOff(hers))).toMatch(expected)
  })

  test("context and removed lines are judged where the base is not pushed, and only there", async () => {
    const { ana } = await pair()
    const hers = sharedProject("api", FILES)()
    commit(hers, "Harmless", { "a.js": A.replace("one", "1") })
    write(hers, { "a.js": A.replace("two", "2") })
    expect(await outcome(ana.sendDiff(hers))).toBe("sent")
    commit(hers, "Slip", { "b.js": `b\n${OTHER}` })
    for (const content of [`c\n${OTHER}`, "b\n"]) {
      write(hers, { "b.js": content })
      expect(await outcome(ana.sendDiff(hers))).toContain("b.js, line 2")
    }
    git(hers, "push")
    expect(await outcome(ana.sendDiff(hers))).toBe("sent")
  })

  test("an unpushed file that became a credential file by a rename is refused, though it is gone", async () => {
    const { ana } = await pair()
    const hers = sharedProject()()
    commit(hers, "Add", { settings: "A=1\n" })
    git(hers, "mv", "settings", ".env")
    commit(hers, "Rename", {})
    git(hers, "rm", ".env")
    commit(hers, "Remove", {})
    expect(await outcome(ana.handOff(hers))).toContain(".env in an unpushed commit is a credential file")
  })
})

test("a commit's passages are its new lines and its message", async () => {
  const folder = sharedProject("api", FILES)()
  const id = commit(folder, "Count", { "a.js": A.replace("two", "2") })
  expect(await commitPassages(folder, id)).toMatchObject([
    { path: "a.js", text: "two\n2" },
    { text: expect.stringContaining("Count") },
  ])
})
