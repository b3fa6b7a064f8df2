/**
 * The MCP SDK builds every zod schema of the protocol, twice, before it answers `initialize`. A server uses a handful.
 * These rewrites of its pinned files change when a schema is built, and never what it accepts. Together they take a
 * fifth off a session's start-up (`npm run bench -- startup`).
 */

/** In the core package, each schema is a top-level constant. Marked as pure, the unused ones are left out. */
export function dropUnusedSchemas(source: string): string {
  return replace(source, /^(const \w+Schema = )(.*(?:\n[\t\])}].*)*);$/gm, "$1/* @__PURE__ */ (() => $2)();")
}

/** In the server package, one function builds those of the 2025 revisions, and a table names them by method. */
export function buildSchemasOnFirstUse(source: string): string {
  const builder = /^function build\$1\(\) \{\n(.*?)^\treturn \{\n(.*?)\n\t\};/ms.exec(source)
  if (!builder) throw new Error("The MCP SDK no longer builds its schemas in build$1().")
  const [whole, body = "", members = ""] = builder
  const definition = /^\tconst ([\w$]+Schema[\w$]*) = (.*(?:\n\t[\t\])}].*)*);$/gm
  const names = new Set([...body.matchAll(definition)].map(([, name]) => name))

  // Each constant becomes a function that remembers its result, and each use of it a call.
  const withCalls = (code: string): string =>
    code.replace(/(?<![\w$]|[^.]\.|const )[\w$]+/g, (word) => (names.has(word) ? `${word}()` : word))
  const lazyBody = replace(withCalls(body), definition, "let $1_; const $1 = () => $1_ ??= $2;")
  const getters = members.split(/,\n\t\t(?=\w)/).map((member) => {
    const [key = "", value = key] = member.trim().split(/: (.*)/s)
    return `get ${key}() { return ${withCalls(value)} }`
  })
  const lazy = source.replace(whole, () => `function build$1() {\n${lazyBody}return { ${getters.join(",\n")} };`)
  return replace(lazy, /^\t\t\t("[\w/]+"|\w+): (s\.\w+)(,?)$/gm, "get $1() { return $2 }$3")
}

function replace(source: string, pattern: RegExp, replacement: string): string {
  const result = source.replace(pattern, replacement)
  if (result === source) throw new Error(`Nothing in the MCP SDK matches ${pattern} any more.`)
  return result
}
