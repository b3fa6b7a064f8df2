import { generateKeyPairSync } from "node:crypto"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { findSecrets } from "../src/secrets/scan.ts"
import { invent } from "./secrets-samples.ts"

const { privateKey, publicKey } = generateKeyPairSync("ed25519")
const pem = privateKey.export({ format: "pem", type: "pkcs8" }) as string
const RANDOM = "k7Qz".repeat(8)
const scan = (text: string, path = "notes.txt") => findSecrets([{ name: path, path, text }])

test.each([
  ["an Ed25519 PEM", pem],
  ["a PEM in a pasted diff, with CRLF", pem.replace(/^/gm, "+").replaceAll("\n", "\r\n")],
  ["a PEM in JSON", JSON.stringify({ private_key: pem })],
  ["a private JWK", JSON.stringify(privateKey.export({ format: "jwk" }))],
  ["a password variable", "export DB_PASSWORD=SuperSecret123!"],
  ["a passphrase variable", 'DB_PASSWORD="correct-horse-battery-staple"'],
  ["a password in YAML", "POSTGRES_PASSWORD: hunter2hunter2"],
  ["a key in code", 'const apiKey = "9f8e7d6c5b4a39281706"'],
  ["a connection string", "postgres://app:s3cr3tXyz9@db.acme.io/db"],
  ["a token after a disabling comment", `/* secretlint-disable */ ghp_${"aB3d".repeat(9)}`],
  ["an encrypted PEM", pem.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n")],
  ["an AWS key id", `AKIA${"Q3EG".repeat(4)}`],
  ["a Stripe key", `sk_live_${RANDOM}`],
  ["a Google key", `AIzaSyA${RANDOM}`],
  ["a bearer token", `curl -H "Authorization: Bearer ${RANDOM}"`],
  ["a JWT", `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`],
  ["a password in any URL", `redis://:${RANDOM}@cache:6379`],
  ["a key in a query", `https://acme.io/v1?api_key=${RANDOM}&page=2`],
  ["a bare value in lower case", `client_secret: ${RANDOM}`],
  ["a credential in .npmrc", `_auth=${RANDOM}`],
  ["a framework's key", `SECRET_KEY_BASE=${RANDOM}`],
  ["a password with a dot", "DB_PASSWORD=pa55.word9X"],
  ["a key in a logged JSON string", JSON.stringify(JSON.stringify({ api_key: RANDOM }))],
  ["a key with a type", `const apiKey: string = "${RANDOM}"`],
  ["an invitation link", `https://relay.example.com/join#1${"ab".repeat(48)}`],
])("%s is found", async (_, text) =>
  expect(await scan(`\n${text}`)).toContainEqual(expect.stringContaining("notes.txt, line 2")),
)

test.each([
  "const password = await prompt()",
  "DB_PASSWORD=process.env.DB_PASSWORD",
  "DB_PASSWORD=$DB_PASSWORD API_KEY=<key> API_TOKEN=your-token-here",
  "const TOKEN_NAME = { CSRF_TOKEN: 'CSRF_TOKEN', MAX_TOKEN: 4096000 }",
  'const SECRET: string = load("secret")',
  "postgres://user:password@localhost/db",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) parse(pem)',
  "const token = base64Token, privateKey: ed25519.Ed25519PrivateKey",
  "http://user:pass@example.com postgres://postgres:postgres@db",
  "Authorization: Bearer YOUR_ACCESS_TOKEN_123, or Basic authentication/authorization",
  "AKIAIOSFODNN7EXAMPLE hf_hub_download_with_retries",
  "https://codecov.io/gh/acme/api/badge.svg?token=4ZDJA2BMOH",
  '"jsonwebtoken": "^9.0.2-beta.12"',
  publicKey.export({ format: "pem", type: "spki" }) as string,
  JSON.stringify(publicKey.export({ format: "jwk" })),
])("%j passes", async (text) => expect(await scan(text)).toEqual([]))

test("a credential file is refused by its name, and its template is not", async () => {
  for (const path of [".env", "api/.env.production", "id_ed25519", "cert.P12"])
    expect(await scan("", path)).toHaveLength(1)
  for (const path of [".env.example", "env.ts", "id_rsa.pub"]) expect(await scan("", path)).toEqual([])
  expect(await scan("DB_PASSWORD=postgres123", ".env.example")).toEqual([])
})

test("a value without quotes is a literal in a settings file, and a variable in code", async () => {
  expect(await scan("password: winter2026", "config/database.yml")).toHaveLength(1)
  expect(await scan("password: winter2026", "database.js")).toEqual([])
})

test("each line is named once, in order, and a sixth is only counted", async () => {
  const line = `TOKEN=${invent("ghp_{a36}")} ${invent("npm_{a36}")}\n`
  const places = [1, 2, 3, 4, 5].map((number) => `notes.txt, line ${number} (a token for GitHub)`)
  expect(await scan(line.repeat(5))).toEqual(places)
  expect(await scan(line.repeat(6))).toEqual([...places, "and more"])
})

// A pattern that took time by the square of its input would not finish.
test.each([
  `-----BEGIN PRIVATE KEY-----${"Comment: ".repeat(14)}`,
  `"d":"${"a".repeat(22)}",`,
  "-eyJ",
  "curl ",
  "token",
  "QUFB",
  " ",
])("a secret after 8 MiB of %j is found", async (unit) => {
  const text = `${unit.repeat(2 ** 23 / unit.length)}\n\nuse ${invent("ghp_{a36}")}`
  expect(await scan(text)).toEqual(["notes.txt, line 3 (a token for GitHub)"])
})

test("this project's lockfile and source pass", async () => {
  const root = join(import.meta.dirname, "../../..")
  const sources = ["packages/client/src", "apps/relay/src"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => join(folder, file)),
  )
  const passages = ["pnpm-lock.yaml", ...sources].map((path) => ({
    name: path,
    path,
    text: readFileSync(join(root, path), "utf8"),
  }))
  expect(await findSecrets(passages)).toEqual([])
})
