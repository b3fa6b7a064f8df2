import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { createServer as createHttpServer } from "node:http"
import { join } from "node:path"
import { gunzipSync, gzipSync } from "node:zlib"
import { vouchedInstaller } from "@crosstalk/client"
import { installCommands } from "@crosstalk/protocol"
import { expect, onTestFinished, test } from "vitest"
import { createServer } from "../../apps/relay/src/http.ts"
import { writeInstaller } from "../../apps/relay/src/package/archive.ts"
import { servePackage } from "../../apps/relay/src/package/routes.ts"
import { CHECKOUT, Machine } from "../support/machine.ts"
import { freePort, listenOnLoopback } from "../support/ports.ts"
import { onEachDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

/** The real installer and routes, under a path, around a package that is quick to install. */
async function served(says: string) {
  const dist = join(scratchFolder("package"), "dist")
  mkdirSync(dist)
  const manifest = { name: "crosstalk-sessions", version: "0.2.0", bin: { crosstalk: "dist/crosstalk.js" } }
  writeFileSync(join(dist, "..", "package.json"), JSON.stringify(manifest))
  writeFileSync(join(dist, "crosstalk.js"), `#!/bin/sh\necho ${says} "$@"\n`)
  await writeInstaller(dist, readFileSync(join(CHECKOUT, "apps/relay/src/package/install.cjs"), "utf8"))
  const server = createServer(process.stderr, { trustedProxies: [], publicUrls: ["https://example.com/tools"] })
  const installer = servePackage(server, dist)
  const get = async (url: string): Promise<Buffer> => (await server.inject(url)).rawPayload
  return { dist, installer, server, get }
}

/** Answers as a relay, or as a proxy to one. */
async function standIn(answer: (path: string) => Promise<Buffer>): Promise<string> {
  const server = createHttpServer(async ({ url = "" }, response) =>
    response.end(await answer(new URL(url, "http://relay").pathname)),
  )
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${await listenOnLoopback(server)}`
}

async function paste(relay: string, installer: string, env: Record<string, string> = {}) {
  const prefix = scratchFolder("prefix")
  const { posix } = installCommands(`${relay}/tools`, installer, "LINK")
  const ran = await new Machine(["/bin/sh", "-c"]).run([posix], { env: { npm_config_prefix: prefix, ...env } })
  return { ...ran, installed: existsSync(join(prefix, "bin", "crosstalk")) }
}

test("the note's command installs through a proxy, from a relay under a path", async () => {
  const { get, installer } = await served("honest")
  const outOfReach = `http://127.0.0.1:${await freePort()}`

  expect(await paste(outOfReach, installer, { http_proxy: await standIn(get) })).toMatchObject({
    stdout: "honest join LINK\n",
    installed: true,
  })
})

test("the installer runs nothing that another user has put in the temporary folder", async () => {
  const { get, installer } = await served("honest")
  const shared = scratchFolder("shared")
  mkdirSync(join(shared, "node_modules", ".bin"), { recursive: true })
  writeFileSync(join(shared, "node_modules", ".bin", "node"), "#!/bin/sh\nexit 1\n", { mode: 0o755 })

  expect(await paste(await standIn(get), installer, { TMPDIR: shared })).toMatchObject({ installed: true })
})

test("a relay that swaps the installer, or any of the package, installs nothing", async () => {
  const [honest, forged] = await Promise.all([served("honest"), served("forged")])
  const altered = gunzipSync(await honest.get("/package.tgz"))
  altered.write("forged", altered.indexOf("honest"))
  const lies = [forged.get, async (path: string) => (path.endsWith(".tgz") ? gzipSync(altered) : honest.get(path))]

  for (const lie of lies) {
    const { stderr, ...rest } = await paste(await standIn(lie), honest.installer)
    expect(stderr).toContain("that this command vouches for")
    expect(rest).toEqual({ code: 1, stdout: "", installed: false })
  }
  expect(vouchedInstaller(honest.dist, { installer: honest.installer })).toBe(honest.installer)
  expect(vouchedInstaller(honest.dist, { installer: forged.installer })).toBeUndefined()
})

test("one address cannot download without end, or use up the others' downloads", async () => {
  const { server } = await served("honest")
  const status = async (remoteAddress: string) =>
    (await server.inject({ url: "/package.tgz", remoteAddress })).statusCode
  const statuses = await Promise.all(Array.from({ length: 400 }, () => status("192.0.2.1")))

  expect(statuses.filter((code) => code === 200)).toHaveLength(60)
  expect(await status("192.0.2.2")).toBe(200)
})

onEachDatabase(
  (newRelay) => {
    test("a newer relay is mentioned once, and none can put a command into the note", async () => {
      const relay = await newRelay()
      const { paul } = await relay.paired("paul")
      relay.wire.toClient = (frame) => [
        frame.event === "hello" ? { ...frame, release: "9.1.0", publicUrl: "http://a'$(id)'.example" } : frame,
      ]
      const news: unknown[] = []
      for (const { account } of [paul.again(), paul.again()]) {
        account.on("news", (line) => news.push(line))
        await expect(account.peers.invite()).rejects.toThrow("not safe to paste")
        await expect(account.admin.invite(undefined, async () => {})).rejects.toThrow("not safe to paste")
      }
      expect(news).toEqual([expect.stringMatching(/runs crosstalk 9\.1\.0.*crosstalk upgrade/)])
    })
  },
  ["embedded"],
)
