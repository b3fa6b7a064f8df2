/** Builds dist/: the `crosstalk` command, the inbox page, and the plugin's files, which must run with nothing installed beside them. */
import { execFileSync } from "node:child_process"
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { resolve } from "node:path"
import { type BuildOptions, build, type Plugin } from "esbuild"
import { LAUNCHER } from "../apps/mcp/src/plugin/launch.ts"
import { writeStamp } from "../apps/mcp/src/plugin/stamp.ts"
import { writeInstaller } from "../apps/relay/src/package/archive.ts"
import { bundledPackages, notices } from "./notices.ts"
import { buildSchemasOnFirstUse, dropUnusedSchemas } from "./sdk-schemas.ts"
import { Swap } from "./swap.ts"
import { vendor } from "./vendor.ts"

/**
 * These load files of their own, so they are copied whole. They are not `dependencies`: in a global install from git,
 * npm unpacks those into a folder that its own preparation step is replacing.
 */
const VENDORED = [
  { name: "@electric-sql/pglite", from: "." },
  { name: "fs-native-extensions", from: "." },
  { name: "@photostructure/sqlite", from: "packages/client" },
]

const BASE64URL = "packages/protocol/src/base/base64url.ts"

const swaps = [
  // The MCP SDK imports its default validator, ajv, even when it is given another, as apps/mcp/src/stdio.ts does.
  new Swap(
    /modelcontextprotocol.server.dist.shimsNode\.mjs$/,
    () => "export let DefaultJsonSchemaValidator; export const { process } = globalThis",
  ),
  new Swap(/modelcontextprotocol.core.dist.schemas-[\w-]+\.mjs$/, dropUnusedSchemas),
  new Swap(/modelcontextprotocol.server.dist.src-[\w-]+\.mjs$/, buildSchemasOnFirstUse),
  // At each start, debug would search the disk for an optional package.
  new Swap(/debug.src.node\.js$/, (source) => source.replace("require('supports-color')", "undefined")),
  new Swap(/jose.dist.webapi.util.base64url\.js$/, () => `export * from ${JSON.stringify(resolve(BASE64URL))}`),
]

const shared: BuildOptions & { metafile: true } = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  outExtension: { ".js": ".mjs" },
  chunkNames: "chunks/[name]-[hash]",
  external: VENDORED.map(({ name }) => name),
  // ws would search the disk for two optional native modules at each start.
  define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" },
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  // Its other build loads its parts in a way that no bundler can follow.
  alias: { "jsonc-parser": resolve("apps/mcp/node_modules/jsonc-parser/lib/esm/main.js") },
  plugins: swaps.map((swap) => swap.plugin),
  metafile: true,
  logLevel: "warning",
}
const plugin = { ...shared, outdir: "dist/plugin" }
const commonJs: typeof shared = { ...shared, format: "cjs", splitting: false, banner: {} }
/** One function for `runBundle`. A part that is named by `import()` is inside it, and runs only when it is needed. */
const script: typeof shared = {
  ...commonJs,
  banner: { js: '(function(module,require){"use strict";' },
  footer: { js: "})" },
  supported: { "dynamic-import": false },
}
const serversApart: Plugin = {
  name: "servers apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /servers-main\.ts$/ }, () => ({ path: "./servers.mjs", external: true })),
}
const mains = (...names: string[]) => Object.fromEntries(names.map((name) => [name, `apps/mcp/src/mains/${name}.ts`]))

/** esbuild leaves regular expressions as they are, and one wide character doubles the size of a source in V8. */
function escapeToAscii(path: string): void {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped))
}

rmSync("dist", { recursive: true, force: true })
const [launcher, commands, servers, session, server, hooks, page] = await Promise.all([
  build({ ...commonJs, outfile: "dist/crosstalk.js", entryPoints: ["apps/cli/src/main.ts"], plugins: [serversApart] }),
  build({ ...script, outfile: "dist/commands.js", entryPoints: ["apps/cli/src/commands-main.ts"] }),
  build({ ...shared, outdir: "dist", entryPoints: { servers: "apps/cli/src/servers-main.ts" } }),
  build({ ...script, outfile: "dist/plugin/session.js", entryPoints: ["apps/mcp/src/index.ts"] }),
  build({
    ...plugin,
    entryPoints: {
      ...mains("approval", "guard"),
      ...mains("bridged-hook", "gemini-waiter", "copilot-extension", "opencode-plugin"),
    },
  }),
  build({
    ...plugin,
    entryPoints: mains("server", "bridged-server", "hook", "stand-in"),
    splitting: false,
  }),
  build({
    entryPoints: ["index.html", "main.tsx", "style.css", "icon.svg"].map((file) => `apps/inbox/src/page/${file}`),
    outdir: "dist/inbox",
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    logLevel: "warning",
  }),
])
for (const swap of swaps) swap.assertUsed()
for (const path of [commands, session].flatMap(({ metafile }) => Object.keys(metafile.outputs))) escapeToAscii(path)
execFileSync(process.execPath, ["--import", "tsx", "apps/relay/scripts/empty-cluster.ts"])
writeFileSync("dist/package.json", JSON.stringify({ type: "commonjs" }))
cpSync("migrations", "dist/migrations", { recursive: true })
cpSync("skills", "dist/plugin/skills", { recursive: true })
// Other hosts get only this skill, and put no plugin's name before its own.
const skill = readFileSync("skills/messaging/SKILL.md", "utf8").replace(/^name: messaging/m, "name: crosstalk")
mkdirSync("dist/plugin/skill/crosstalk", { recursive: true })
writeFileSync("dist/plugin/skill/crosstalk/SKILL.md", skill)
cpSync(`apps/mcp/src/plugin/${LAUNCHER}`, `dist/plugin/${LAUNCHER}`)
const vendored = VENDORED.flatMap(({ name, from }) => vendor(name, resolve(from)))

// The plugin's folder is copied out by itself, so it has notices of its own.
const inPlugin = bundledPackages(session.metafile, server.metafile, hooks.metafile)
const inCommand = bundledPackages(launcher.metafile, commands.metafile, servers.metafile, page.metafile)
writeFileSync("dist/plugin/THIRD-PARTY-NOTICES.txt", notices(inPlugin))
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices([...inCommand, ...inPlugin, ...vendored]))
writeStamp("dist/plugin")
await writeInstaller("dist", readFileSync("apps/relay/src/package/install.cjs", "utf8"))
