import { readdirSync, readFileSync } from "node:fs"
import { join, posix, sep } from "node:path"
import { expect, test } from "vitest"
import { parseAst } from "vitest/node"

const CHECKOUT = join(import.meta.dirname, "..", "..")

/** Source text by path, relative to a `src` folder. */
type Sources = Record<string, string>
type Import = { from: string; to: string }

function readSources(folder: string): Sources {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => /\.[cm]?tsx?$/.test(file))
  return Object.fromEntries(
    files.sort().map((file) => [file.replaceAll(sep, "/"), readFileSync(join(folder, file), "utf8")]),
  )
}

/** Walks the syntax tree, because a bundler's graph leaves type imports out. */
function specifiersIn(node, found: string[] = []): string[] {
  // `source` is on imports, re-exports, `import()` and `import("…").Type`.
  const specifier = node.type === "TSExternalModuleReference" ? node.expression : node.source
  if (typeof specifier?.value === "string") found.push(specifier.value)
  for (const key in node) if (node[key] && typeof node[key] === "object") specifiersIn(node[key], found)
  return found
}

function importsOf(sources: Sources): Import[] {
  return Object.entries(sources).flatMap(([from, text]) =>
    specifiersIn(parseAst(text, { lang: from.endsWith("x") ? "tsx" : "ts" }, from))
      .filter((specifier) => specifier.startsWith("."))
      .map((specifier) => ({ from, to: posix.join(posix.dirname(from), specifier) })),
  )
}

/** The two entries of one folder that an import connects: a/b/c.ts importing a/d.ts connects a/b/ to a/d.ts. */
function siblings({ from, to }: Import): string[] {
  const paths = [from, to].map((path) => path.split(/(?<=\/)/))
  const depth = paths[0].findIndex((name, index) => name !== paths[1][index])
  return depth < 0 ? [from, to] : paths.map((names) => names.slice(0, depth + 1).join(""))
}

/**
 * Describes the shortest cycle through each file or folder that is in one. A cycle of files is also a cycle among the
 * entries of the deepest folder that holds them all, so comparing siblings finds both kinds.
 */
function cyclesIn(sources: Sources): string[] {
  const graph = new Map<string, Map<string, Import>>()
  for (const each of importsOf(sources)) {
    const [importer, imported] = siblings(each)
    graph.set(importer, (graph.get(importer) ?? new Map()).set(imported, each))
  }
  const cycles = new Map<string, string>()
  for (const start of graph.keys()) {
    // Breadth first: iterating a Map also visits the entries added meanwhile.
    const paths = new Map<string, Import[]>([[start, []]])
    for (const [node, path] of paths) {
      const closing = graph.get(node)?.get(start)
      if (closing) {
        const steps = [...path, closing]
        const nodes = steps.map((step) => siblings(step)[0])
        const lines = [[...nodes, start].join(" → "), ...steps.map(({ from, to }) => `  ${from} imports ${to}`)]
        const key = nodes.sort().join()
        if (!cycles.has(key)) cycles.set(key, lines.join("\n"))
        break
      }
      for (const [next, step] of graph.get(node) ?? []) if (!paths.has(next)) paths.set(next, [...path, step])
    }
  }
  return [...cycles.values()]
}

const parts = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(CHECKOUT, group), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && readdirSync(join(CHECKOUT, group, entry.name)).includes("src"))
    .map(({ name }) => `${group}/${name}`),
)

test.each(parts)("no files or folders of %s import each other", (part) => {
  const sources = readSources(join(CHECKOUT, part, "src"))
  expect(sources).not.toEqual({})
  expect(cyclesIn(sources).join("\n\n")).toBe("")
})

test.each([
  `import "./a.ts"`,
  `import type { A } from "./a.ts"`,
  `export * from "./a.ts"`,
  `export type { A } from "./a.ts"`,
  `const load = () => import("./a.ts")`,
  `type B = import("./a.ts").A`,
  `import a = require("./a.ts")`,
])("%s counts as an import", (line) => {
  expect(cyclesIn({ "a.ts": `import "./b.ts"`, "b.ts": line })).toEqual([
    "a.ts → b.ts → a.ts\n  a.ts imports b.ts\n  b.ts imports a.ts",
  ])
})

test("a cycle among nested folders and a file is shown, though no file is in a cycle itself", () => {
  const sources = {
    "x/a/one.ts": `import "../b/one.ts"`,
    "x/b/two.ts": `import "../c.ts"`,
    "x/c.ts": `import "./a/two.ts"`,
  }
  expect(cyclesIn(sources).flatMap((cycle) => cycle.split("\n"))).toEqual([
    "x/a/ → x/b/ → x/c.ts → x/a/",
    "  x/a/one.ts imports x/b/one.ts",
    "  x/b/two.ts imports x/c.ts",
    "  x/c.ts imports x/a/two.ts",
  ])
})
