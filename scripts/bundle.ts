/** Builds dist/: the `crosstalk` command, the inbox page, and the plugin's files, which must run with nothing installed beside them. */
import { cpSync, rmSync } from "node:fs"
import { resolve } from "node:path"
import { type BuildOptions, build, type Plugin } from "esbuild"
import { vendor } from "./vendor.ts"

/**
 * These load files of their own, so they are copied whole. They are not `dependencies`: in a global install from git,
 * npm unpacks those into a folder that its own preparation step is replacing.
 */
const VENDORED = ["@electric-sql/pglite", "fs-native-extensions"]

function replacing(filter: RegExp, contents: string): Plugin {
  return { name: filter.source, setup: ({ onLoad }) => onLoad({ filter }, () => ({ contents, resolveDir: "." })) }
}

const shared: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  chunkNames: "chunks/[name]-[hash]",
  // ws loads the last two only if they are there.
  external: [...VENDORED, "@photostructure/sqlite", "bufferutil", "utf-8-validate"],
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  plugins: [
    // The MCP SDK imports its default validator even when it is given another, as apps/mcp/src/stdio.ts does.
    replacing(/modelcontextprotocol.*ajv-provider\.js$/, "export let AjvJsonSchemaValidator"),
    replacing(/jose.dist.webapi.util.base64url\.js$/, 'export * from "./packages/protocol/src/base/base64url.ts"'),
  ],
  logLevel: "warning",
}
const plugin: BuildOptions = { ...shared, outdir: "dist/plugin", outExtension: { ".js": ".mjs" } }

rmSync("dist", { recursive: true, force: true })
await Promise.all([
  build({ ...shared, outdir: "dist", entryPoints: { crosstalk: "apps/cli/src/main.ts" } }),
  build({
    ...plugin,
    entryPoints: {
      server: "apps/mcp/src/mains/server.ts",
      approval: "apps/mcp/src/mains/approval.ts",
      guard: "apps/mcp/src/mains/guard.ts",
    },
  }),
  build({
    ...plugin,
    entryPoints: {
      hook: "apps/mcp/src/mains/hook.ts",
      "stand-in": "apps/mcp/src/mains/stand-in.ts",
    },
    splitting: false,
  }),
  build({
    entryPoints: ["index.html", "main.tsx", "style.css", "icon.svg"].map((file) => `apps/inbox/src/page/${file}`),
    outdir: "dist/inbox",
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    logLevel: "warning",
  }),
])
cpSync("migrations", "dist/migrations", { recursive: true })
cpSync("skills", "dist/plugin/skills", { recursive: true })
for (const name of VENDORED) vendor(name)
vendor("@photostructure/sqlite", resolve("packages/client"))
