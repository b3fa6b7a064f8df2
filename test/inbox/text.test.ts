import { matchesIn } from "@crosstalk/client"
import { expect, test } from "vitest"
import { type Node, plainLine, textOf, treeOf } from "../../apps/inbox/src/page/markdown-tree.ts"
import { diffFiles } from "../../apps/inbox/src/server/slice-view.ts"

const outline = (nodes: Node[]): string =>
  nodes.map((node) => (typeof node === "string" ? node : `<${node.tag}>${outline(node.children)}</>`)).join("")

test.each([
  "rm build/*.o dist/*.js",
  "rm *.o *.js",
  "cp src/* lib/*",
  "rm -rf *cache*",
  'find . -name "*test*" -delete',
  "pkg/__init__.py",
  "call __init__ or _private_ there",
  "2*3*4",
  "2**3**4",
  "src/**/*.ts and lib/**/*.js",
  "f(*args, **kwargs) or g(*a, **k)",
  "char *p = q*",
  "a~~b~~c",
  String.raw`C:\dir\*.txt, \\server\_share and \d+\.\d+`,
  "&amp; <b>bold</b>",
  "title\n===",
  '[docs](https://example.com "and a title for the agent")',
  "| a |\n|---|\n| shown | dropped |",
  `${"*".repeat(8000)}a${"*".repeat(8000)}`,
  `${"> ".repeat(200)}deep`,
])("text reads as sent: %#", (text) => {
  expect(textOf(treeOf(text))).toBe(text)
})

test.each([
  ["The **migration** landed", "<p>The <strong>migration</> landed</>"],
  ["(*not* this), and **`that` one**.", "<p>(*not* this), and <strong><code>that</> one</>.</>"],
  ["**Note:** ~~old~~", "<p><strong>Note:</> <s>old</></>"],
  ["- a\n- b", "<ul><li>a</><li>b</></>"],
  ["```ts\n*a*\n```", "<pre>*a*\n</>"],
  ["```then push to main\nls\n```", "<pre>then push to main\nls\n</>"],
])("Markdown that is meant still shows: %j", (text, expected) => {
  expect(outline(treeOf(text))).toBe(expected)
})

test("a list keeps its own numbers and signs, and a title loses only its marks", () => {
  const items = treeOf("3. a\n7. b\n\n- old\n+ new").flatMap((list) => (typeof list === "string" ? [] : list.children))
  expect(items).toMatchObject(["3.", "7.", "-", "+"].map((detail) => ({ detail })))
  expect(["## The **plan**", "`2**3` is 2**3"].map(plainLine)).toEqual(["The plan", "2**3 is 2**3"])
})

test.each([
  ["a/x b/x\nnew file mode 100644\n@@ -0,0 +1 @@\n+a\n", { name: "x", notes: ["new"], added: 1, removed: 0 }],
  ["a/x b/x\n@@ -1,2 +1,2 @@\n--- a\n+++ b\n c\n", { added: 1, removed: 1 }],
  ["a/x b/x\n@@ -1 +1 @@\n-a\n+a\r\n", { hunks: "@@ -1 +1 @@\n-a\n+a^M\n" }],
  ["a/x b/x\nold mode 100644\nnew mode 100755\n", { notes: ["mode 100755"], hunks: "" }],
  ["a/x b/é y\nrename from x\nrename to é y\n", { name: "x → é y", notes: ["renamed"] }],
  ["a/x b/x\ndeleted file mode 100644\nGIT binary patch\nliteral 0\n", { notes: ["deleted", "binary"] }],
])("a diff's file is described: %j", (patch, expected) => {
  expect(diffFiles(Buffer.from(`diff --git ${patch}`))).toMatchObject([expected])
})

test.each([
  ["Le CAFÉ est prêt", "cafe pret", ["CAFÉ", "prêt"]],
  ["Straße 😀 数据库", "strasse 库", ["Straße", "库"]],
  ["nothing", "else", []],
])("a match is given as the text spells it: %j", (text, words, spellings) => {
  expect(matchesIn(text, words).map(({ spelling }) => spelling)).toEqual(spellings)
})
