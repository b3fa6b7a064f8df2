import { generateKeyPairSync } from "node:crypto"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { homedir, tmpdir } from "node:os"
import { join } from "node:path"
import { describe, expect, onTestFinished, test } from "vitest"
import { findSecrets } from "../src/secrets/scan.ts"
import { isCredentialFile, ownHits } from "../src/secrets/shapes.ts"
import { invent, samples } from "./secrets-samples.ts"

const scan = (text: string, path?: string) => findSecrets([{ name: "it", path, text: invent(text) }])
const isRefused = async (text: string) => expect(await scan(text)).not.toEqual([])
const isSent = async (text: string) => expect(await scan(text)).toEqual([])
const jwt = (claims: object) =>
  [{ alg: "HS256" }, claims].map((part) => `${Buffer.from(JSON.stringify(part)).toString("base64url")}.`).join("") +
  invent("{u43}")

test.each([0, 1, 2, 3, 4])("every provider's token is refused wherever it stands (seed %i)", async (seed) => {
  const missed = []
  for (const { shape, place, text } of samples(seed)) if ((await scan(text)).length === 0) missed.push([shape, place])
  expect(missed).toEqual([])
})

test.each([
  "curl -u ana:sunshine https://acme.io",
  "curl -fsSu 'ana:{a12}' https://acme.io",
  "curl -X POST 'https://acme.io?a=1&b=2' \\\n  --user=ana:{a12}",
  "curl https://acme.io -u {a32}:",
  "http -a ana:{a12} acme.io",
  "mysql -h mysql.acme.io -u app -psunshine shop",
  "mysqldump -uroot -p'{a12}' shop",
  "sshpass -p sunshine ssh acme.io",
  "docker login -u ana -p {a12} acme.io",
  "redis-cli -h cache -a {a12}",
  "sqlcmd -S db -U sa -P 'Winter!26'",
  "openssl rsa -passin pass:sunshine",
  "deploy --password Winter26",
  'deploy --db-password="Winter!x"',
  "deploy --token {h40}",
  "deploy --api-key {a32}",
  "aws configure set aws_secret_access_key {b40}",
  "machine acme.io login ana password {a20}",
  "CREATE USER app IDENTIFIED BY 'sunshine'",
  "git clone https://{h40}:x-oauth-basic@github.com/acme/api",
  "ALTER ROLE app WITH PASSWORD '{a12}'",
  "Authorization: token {h40}",
  '{"authorization": "ApiKey {b58}=="}',
  "headers['Authorization'] = '{h32}'",
  `Authorization: Basic ${btoa("ana:sunshine")}`,
  "X-Api-Key: {a32}",
  "Ocp-Apim-Subscription-Key: {h32}",
  "AZURE_OPENAI_KEY={h32}",
  "AZURE_STORAGE_KEY={b86}==",
  "STATUSPAGE_TOKEN={h32}",
  'unencryptedPassword = "{a20}"',
  "ENV API_TOKEN {a32}",
  'os.Setenv("API_KEY", "{a32}")',
  '<add key="ClearTextPassword" value="{a20}" />',
  "Server=db;Uid=app;Pwd={a20};",
  "The password is Winter26!",
  "the API key is {a32}.",
  "postgres://app:{a8}7x@localhost.acme.io/shop",
])("a credential in a command, header or setting is refused: %j", isRefused)

describe("a credential in base64 is refused", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  const pem = privateKey.export({ format: "pem", type: "pkcs8" }) as string
  const secret = (entries: string) => `apiVersion: v1\n${entries}\nkind: Secret\nmetadata:\n  name: production-db\n`

  test.each([
    ["a key", `  tls.key: ${btoa(pem)}`],
    ["a wrapped key", `blob: |\r\n  ${btoa(pem).replace(/.{76}/g, "$&\r\n  ")}`],
    ["a key encoded twice", `config: ${btoa(`users:\n- user:\n    blob: ${btoa(pem)}`)}`],
    ["an env file", btoa("PORT=80\nDB_PASSWORD=Winter26!\n")],
    ["a password", `password: ${btoa("sunshine")}`],
    ["a registry login", btoa(JSON.stringify({ auths: { "acme.io": { auth: btoa("ana:sunshine") } } }))],
    ["any entry of a Secret", secret(`data:\n  smtp: ${btoa("sunshine")}`)],
    ["a Secret's plain entry", secret("stringData:\n  smtp: sunshine")],
  ])("%s", (_, text) => isRefused(text))

  test("a key's body without its header", async () => {
    const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey
    for (const key of [
      pem,
      privateKey.export({ format: "pem", type: "sec1" }),
      rsa.export({ format: "pem", type: "pkcs1" }),
      rsa.export({ format: "pem", type: "pkcs8" }),
      generateKeyPairSync("ed25519").privateKey.export({ format: "pem", type: "pkcs8" }),
    ])
      await isRefused(String(key).replace(/-----.*/g, ""))
  })

  test("but not a public key, a user's name, a placeholder or a ConfigMap", async () => {
    const certificate = btoa(publicKey.export({ format: "pem", type: "spki" }) as string)
    await isSent(
      secret(`data:\n  tls.crt: ${certificate}\n  username: ${btoa("billing")}\n  password: ${btoa("changeme")}`),
    )
    await isSent(`${secret("type: Opaque")}---\nkind: ConfigMap\ndata:\n  greeting: good-morning`)
  })

  test("and is still a private key to the stand-in", () =>
    expect(ownHits(`blob: ${btoa(pem)}`)).toContainEqual({ index: 6, what: "a private key" }))
})

test.each([
  '{"nextPageToken": "{a40}", "NextToken": "{b80}", "continuation_token": "{h32}"}',
  "https://acme.io/items?pageToken={a24}",
  '{"ClientRequestToken": "{h32}", "idempotency_key": "{h32}", "cacheKey": "{h40}", "csrf_token": "{a32}"}',
  "DB_SECRET=arn:aws:secretsmanager:eu-west-1:{d12}:secret:prod/db-a1B2c3",
  "API_SECRET=projects/{d12}/secrets/api/versions/3",
  "DB_PASSWORD=op://prod/db2/password1",
  "DATABASE_URL=postgres://app:{a8}7x@localhost:5432/shop",
  "mysql://root:{a8}7x@127.0.0.1/shop redis://:{a8}7x@[::1]:6379",
  "password: ENC[AES256_GCM,data:{b24},iv:{b43}=,tag:{b22}==,type:str]",
  'API_KEY="encrypted:{b120}"',
  "DB_PASSWORD: AgB{b400}",
  "DB_PASSWORD=AQICAH{b120}",
  'encrypted_password = "{b44}"',
  "ADMIN_PASSWORD='$2b$12$e{a52}'",
  "STRIPE_KEY=pk_live_{a40} SUPABASE_KEY=sb_publishable_{a31} PUBLIC_KEY={b43}=",
  'token: "0x{h40}"',
  "PublicKeyToken={h16}",
  `ghp_${"x".repeat(36)} xoxb-your-bot-token sk-ant-api03-put-the-key-from-the-console-here`,
  "//registry.acme.io/:_authToken=<token>",
  "static API_TOKEN: LazyLock<Token> = load()",
  'curl -u "$USER:$PASS" acme.io; curl -u user:password acme.io; docker run -u 1000:1000 app',
  "mysql -u root -p shop; mysql -P3306 -p$PASSWORD; mkdir -p build2",
  "docker run --name mongo -p 27017:27017 mongo",
  "Pass --password to log in, or use --password-stdin. The password is required, and the token is base64.",
  "Authorization: token $GITHUB_TOKEN",
  "commit {h40}, integrity sha512-{b86}==, id {h8}-{h4}-{h4}-{h4}-{h12}",
  'STORAGE_KEY = "settings.v2.sidebarCollapsed"; LABEL_KEY = "checkout.shippingAddressLine2"',
])("what only looks secret is sent: %j", isSent)

test("8 MiB of random base64 is sent", async () => {
  await isSent(invent("{b8388608}"))
  await isSent(invent("{u8388608}"))
})

test("a test file may hold made-up passwords and toy tokens, and nothing that a service issued", async () => {
  for (const text of ['password = "winter2026"', jwt({ message: "hello" })]) {
    expect(await scan(text, "src/login.ts")).toHaveLength(1)
    expect(await scan(text, "/home/test/login.log")).toHaveLength(1)
    expect(await scan(text, "src/login.test.ts")).toEqual([])
  }
  for (const text of ['apiKey = "{a32}"', "ghp_{a36}", jwt({ sub: "ana", exp: 2 ** 33 })])
    expect(await scan(text, "src/login.test.ts")).toHaveLength(1)
})

describe("credential files", () => {
  test.each([
    ".aws/credentials",
    ".aws/sso/cache/0a1b.json",
    ".azure/msal_token_cache.json",
    ".config/gcloud/credentials.db",
    ".config/gh/hosts.yml",
    "AppData/Roaming/GitHub CLI/hosts.yml",
    ".npmrc",
    ".cargo/credentials.toml",
    ".m2/settings.xml",
    ".ssh/work",
    ".gnupg/private-keys-v1.d/0A1B",
    ".kube/config.bak",
    ".zsh_history",
    ".config/google-chrome/Default/Login Data",
    "Library/Application Support/Google/Chrome/Default/Cookies",
    ".mozilla/firefox/a1.default/logins.json",
    "Library/Keychains/login.keychain-db",
    ".claude/.credentials.json",
    ".claude.json",
    ".codex/auth.json",
    ".gemini/oauth_creds.json",
    ".local/share/opencode/auth.json",
    ".config/crosstalk/keys.json",
    "Library/Preferences/crosstalk/retired-17/keys.json",
    "AppData/Roaming/crosstalk/Config/keys.json",
  ])("~/%s is one", (path) => {
    for (const home of ["/home/ana", "/Users/ana", "C:/Users/ana", "/root", homedir()])
      expect(isCredentialFile(`${home}/${path}`)).toBe(true)
  })

  test.each([
    ".npmrc",
    ".yarnrc.yml",
    "gradle.properties",
    ".claude/settings.json",
    ".cargo/config.toml",
    ".config/nextest.toml",
    "ansible/hosts.yml",
    "locales/en/auth.json",
    "src/keys.json",
    "src/cookies",
    "src/codes/index.ts",
    "dotfiles/.ssh/config",
  ])("a project's %s is not", (path) => {
    for (const root of ["", "/home/ana/crosstalk/"]) expect(isCredentialFile(root + path)).toBe(false)
  })

  test("crosstalk's keys are known in a home of any name", () => {
    const home = mkdtempSync(join(tmpdir(), "second-"))
    onTestFinished(() => rmSync(home, { recursive: true }))
    expect(isCredentialFile(`${home}/keys.json`)).toBe(false)
    writeFileSync(join(home, "identity.json"), "{}")
    expect(isCredentialFile(`${home}/keys.json`)).toBe(true)
  })
})
