import { readdirSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"
import { expect, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"

const MAY_IMPORT = {
  "packages/protocol": [],
  "packages/client": ["packages/protocol"],
  "apps/relay": ["packages/protocol"],
  "packages/commands": ["packages/protocol"],
  "packages/text": ["packages/protocol", "packages/client"],
  "packages/session": ["packages/protocol", "packages/client", "packages/text"],
  "apps/mcp": ["packages/"],
  "apps/inbox": ["packages/protocol", "packages/client", "packages/text"],
  "apps/cli": ["packages/", "apps/relay", "apps/mcp", "apps/inbox"],
}

async function bundle(part: string) {
  const source = join(CHECKOUT, part, "src")
  const entryPoints = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.d)\.tsx?$/.test(file))
    .map((file) => join(source, file))
  const external = [
    "@electric-sql/*",
    "fs-native-extensions",
    "fastify",
    "drizzle-orm",
    "@modelcontextprotocol/*",
    "zod",
  ]
  const options = {
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    write: false,
    metafile: true,
  } as const
  const { metafile } = await build({ ...options, entryPoints, external, outdir: "unused", absWorkingDir: CHECKOUT })
  const own = Object.entries(metafile.inputs).filter(([file]) => file.startsWith(`${part}/`))
  return {
    imports: own.flatMap(([file, { imports }]) =>
      imports.map(({ path, original = path }) => ({ file, path, original })),
    ),
    included: Object.values(metafile.outputs).flatMap(({ inputs }) =>
      Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
    ),
  }
}

test.each(Object.entries(MAY_IMPORT))("%s imports only %j, and by package name", async (part, allowed) => {
  const crossing = (await bundle(part)).imports.filter(
    ({ path }) => /^(apps|packages)\//.test(path) && !path.startsWith(`${part}/`),
  )
  const wrong = crossing.filter(
    ({ path, original }) => original.startsWith(".") || !allowed.some((other) => path.startsWith(other)),
  )
  expect(wrong).toEqual([])
})

test("the protocol does no IO", async () => {
  const outside = (await bundle("packages/protocol")).imports
    .map(({ original }) => original)
    .filter((name) => !name.startsWith("."))
  expect(new Set(outside)).toEqual(new Set(["zod", "node:crypto"]))
})

test("the client can decrypt, and the relay holds no code that can", async () => {
  const decrypts = async (part: string) => (await bundle(part)).included.some((file) => /jose.*decrypt/.test(file))
  expect({ client: await decrypts("packages/client"), relay: await decrypts("apps/relay") }).toEqual({
    client: true,
    relay: false,
  })
})

test("the inbox page runs no code from outside its folder but its libraries", async () => {
  const page = "apps/inbox/src/page/"
  const imported = (await bundle("apps/inbox")).imports.filter(({ file }) => file.startsWith(page))
  expect(imported).not.toEqual([])
  expect(imported.filter(({ path }) => /^(apps|packages)\//.test(path) && !path.startsWith(page))).toEqual([])
})

test("one file imports the MCP SDK", async () => {
  const users = (await bundle("apps/mcp")).imports.filter(({ path }) => path.startsWith("@modelcontextprotocol"))
  expect(new Set(users.map(({ file }) => file))).toEqual(new Set(["apps/mcp/src/stdio.ts"]))
})
