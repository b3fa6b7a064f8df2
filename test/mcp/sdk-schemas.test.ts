import { readdirSync, readFileSync, realpathSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { build } from "esbuild"
import { expect, test } from "vitest"
import { buildSchemasOnFirstUse, dropUnusedSchemas } from "../../scripts/sdk-schemas.ts"
import { CHECKOUT } from "../support/machine.ts"
import { scratchFolder } from "../support/scratch.ts"

const SERVER = realpathSync(join(CHECKOUT, "apps/mcp/node_modules/@modelcontextprotocol/server"))

function sdkFile(name: string, prefix: string): { folder: string; source: string } {
  const folder = join(SERVER, "..", name, "dist")
  const file = readdirSync(folder).find((each) => each.startsWith(prefix) && each.endsWith(".mjs"))
  return { folder, source: readFileSync(join(folder, file ?? ""), "utf8") }
}

/** Runs `source`, and gives each member of the expression `schemas` as JSON Schema. */
async function described(folder: string, source: string, schemas: string): Promise<unknown[]> {
  const contents = `${source}
    export const described = Object.entries(${schemas}).map(([name, schema]) =>
      [name, z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })])`
  const outfile = join(scratchFolder("sdk"), "schemas.cjs")
  await build({ stdin: { contents, resolveDir: folder }, bundle: true, platform: "node", outfile })
  return createRequire(import.meta.url)(outfile).described
}

test("the SDK's schemas are the same when built on first use", async () => {
  const { folder, source } = sdkFile("server", "src-")
  const schemas = "{ ...buildSchemas2025(), ...registryMaps().requestSchemas, ...registryMaps().notificationSchemas }"
  const original = await described(folder, source, schemas)

  expect(original.length).toBeGreaterThan(100)
  expect(await described(folder, buildSchemasOnFirstUse(source), schemas)).toEqual(original)
})

test("the SDK's schemas are the same when marked as pure", async () => {
  const { folder, source } = sdkFile("core", "schemas-")
  const schemas = `{ ${source.match(/(?<=^const )\w+Schema(?= = )/gm)} }`
  const original = await described(folder, source, schemas)

  expect(original.length).toBeGreaterThan(100)
  expect(await described(folder, dropUnusedSchemas(source), schemas)).toEqual(original)
})

test("a rewrite that no longer fits the SDK fails the build", () => {
  expect(() => buildSchemasOnFirstUse("export {}")).toThrow("no longer builds")
  expect(() => dropUnusedSchemas("export {}")).toThrow("matches")
})
