import { writeFileSync } from "node:fs"
import { join } from "node:path"
import tls from "node:tls"
import { findProgram } from "@crosstalk/client/platform"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { CHECKOUT, Machine, type RelayProcess, stopAll } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { readyDatabase } from "../support/relay.ts"
import { until } from "../support/until.ts"

const [caddy, tinyproxy] = ["caddy", "tinyproxy"].map((name) => findProgram(name, process.env.PATH ?? ""))
if (!caddy || !tinyproxy) console.warn("caddy or tinyproxy is not on the PATH, so the tests of proxies do not run.")

/** The system takes this address for loopback, and the client does not. */
const FAR_AWAY = "0.0.0.0"

let relay: RelayProcess
let paul: Machine
/** `site` has the relay under paths, beside pages that stand in its way. `secure` is the shipped Caddyfile. */
let urls: Record<"direct" | "site" | "secure" | "far" | "proxy", string>
let authority: string
let proxyLog: () => string

/** Gives what the program has printed so far. */
async function startServer(command: string[], config: string, ready: string, env = {}): Promise<() => string> {
  const machine = new Machine(command)
  writeFileSync(join(machine.cwd, "config"), config)
  const { stdout, stderr } = machine.spawn(["config"], { env })
  let log = ""
  for (const stream of [stdout, stderr])
    stream.on("data", (chunk) => {
      log += chunk
    })
  if (!(await until(() => log.includes(ready)))) throw new Error(`${command[0]} did not start: ${log}`)
  return () => log
}

/** Kept to loopback, and to a certificate authority that only these tests trust. */
function caddyfile(storage: string, site: string, upstream: string, nowhere: string): string {
  return `{
    admin off
    default_bind 127.0.0.1
    auto_https disable_redirects
    local_certs
    skip_install_trust
    storage file_system "${storage}"
  }
  import "${join(CHECKOUT, "deploy", "Caddyfile")}"
  ${site} {
    reverse_proxy /tools/crosstalk/* ${upstream}
    handle_path /stripped/* {
      reverse_proxy ${upstream}
    }
    handle_path /unlisted/* {
      reverse_proxy ${upstream}
    }
    handle_path /no-upgrade/* {
      request_header -Upgrade
      reverse_proxy ${upstream}
    }
    reverse_proxy /stopped/* ${nowhere}
    redir /sign-in/* https://login.example.com/obey-me
    respond /forbidden/* "obey me" 403
    respond /missing/* 404
    respond /page/* "obey me"
  }
`
}

async function failureOf(machine: Machine, ...args: string[]): Promise<string> {
  const { code, stderr } = await machine.run(args)
  expect(code).toBe(1)
  return stderr
}

describe.skipIf(!caddy || !tinyproxy)("behind real proxies", () => {
  beforeAll(async () => {
    const [port, site, secure, proxy, nowhere] = await Promise.all(Array.from({ length: 5 }, freePort))
    urls = {
      direct: `http://127.0.0.1:${port}`,
      site: `http://127.0.0.1:${site}`,
      secure: `https://127.0.0.1:${secure}`,
      far: `http://${FAR_AWAY}:${port}`,
      proxy: `http://me:hunter2@127.0.0.1:${proxy}`,
    }
    paul = new Machine()
    const storage = join(paul.cwd, "caddy")
    authority = join(storage, "pki", "authorities", "local", "root.crt")
    const publicUrls = [`${urls.site}/tools/crosstalk/`, `${urls.site}/stripped`, urls.secure, urls.far]
    ;[relay, proxyLog] = await Promise.all([
      paul.relay({ ...readyDatabase(), CROSSTALK_PORT: String(port), CROSSTALK_PUBLIC_URL: publicUrls.join(", ") }),
      startServer(
        [tinyproxy, "-d", "-c"],
        `Listen 127.0.0.1\nPort ${proxy}\nBasicAuth me hunter2\nConnectPort ${port}\n`,
        "Accepting connections",
      ),
      startServer(
        [caddy, "run", "--adapter", "caddyfile", "--config"],
        caddyfile(storage, urls.site, `127.0.0.1:${port}`, `127.0.0.1:${nowhere}`),
        "certificate obtained successfully",
        { CROSSTALK_PUBLIC_URL: urls.secure, CROSSTALK_UPSTREAM: `127.0.0.1:${port}` },
      ),
    ])
    await paul.join(relay.link, "Paul")
  })
  afterAll(stopAll)

  test("a relay under a path carries mail, whether or not the proxy strips the path", async () => {
    const [kept, stripped] = [`${urls.site}/tools/crosstalk`, `${urls.site}/stripped`]
    const links = [relay.link, await paul.invite(), (await paul.json("admin", "invite")).link]
    expect(links.map((link) => link.split("#")[0])).toEqual(Array(3).fill(`${kept}/join`))

    const marie = new Machine()
    expect(await marie.json("join", links[1], "--name", "Marie", "--no-install")).toMatchObject({ relay: kept })
    await marie.json("reconnect", `${stripped}/`)
    await paul.json("send", "marie", "under a path")
    expect(await marie.readTexts()).toEqual(["under a path"])

    for (const base of [kept, stripped, urls.direct])
      for (const route of ["healthz", "readyz", "join"]) expect((await fetch(`${base}/${route}`)).status).toBe(200)
    expect((await fetch(`${urls.direct}/elsewhere/healthz`)).status).toBe(404)
    // A login signs the path too, since another relay may be under another one.
    expect(await failureOf(marie, "reconnect", `${urls.site}/unlisted`)).toContain("CROSSTALK_PUBLIC_URL")
  })

  test.each([
    ["no-upgrade", /HTTP 426: a proxy dropped the WebSocket upgrade.*Upgrade and Connection headers/],
    ["stopped", /Caddy answered HTTP 502.*a proxy that cannot reach the relay/],
    ["sign-in", /Caddy answered HTTP 302.*sign-in page/],
    ["forbidden", /Caddy answered HTTP 403.*wants a login/],
    ["missing", /Caddy answered HTTP 404.*Check the path/],
    ["page", /Caddy answered HTTP 200.*That is a web page/],
  ])("what answers at /%s is named, with the likely fix and none of its words", async (path, explanation) => {
    const said = await failureOf(paul, "reconnect", `${urls.site}/${path}`)
    expect(said).toMatch(explanation)
    expect(said).not.toMatch(/obey|Check that it is running/)
  })

  test("a private authority is trusted from NODE_EXTRA_CA_CERTS, and from the system where Node can read that", async () => {
    const ben = new Machine()
    const args = ["join", await paul.invite(), "--relay", urls.secure, "--name", "Ben", "--no-install", "--yes"]
    expect(await failureOf(ben, ...args)).toMatch(/ISSUER_CERT.*NODE_EXTRA_CA_CERTS/)
    expect(await ben.run(args, { env: { NODE_EXTRA_CA_CERTS: authority } })).toMatchObject({ code: 0 })

    // On Linux the system's certificates are OpenSSL's, which this variable names.
    const { stdout, stderr } = await ben.run(["send", "paul", "over TLS"], { env: { SSL_CERT_FILE: authority } })
    if ("getCACertificates" in tls) expect(await paul.readTexts()).toEqual(["over TLS"])
    else expect(stdout + stderr).toContain("Node 22.15 or later")
  })

  test("HTTPS_PROXY is used, but not for loopback or a host in NO_PROXY, and its refusals are named", async () => {
    const tunnels = (): number => proxyLog().match(/Request .*CONNECT/g)?.length ?? 0
    const li = new Machine()
    li.env.HTTPS_PROXY = urls.proxy
    await li.join(await paul.invite(), "Li")
    expect(await li.run(["reconnect", urls.far], { env: { NO_PROXY: FAR_AWAY } })).toMatchObject({ code: 0 })
    expect(await li.json("send", "paul", "by proxy")).toMatchObject({ status: "stored" })
    await expect.poll(tunnels).toBe(1)

    const closedPort = `http://${FAR_AWAY}:${new URL(urls.site).port}`
    expect(await failureOf(li, "reconnect", closedPort)).toMatch(/your proxy answered HTTP 403.*allow CONNECT/)
    li.env.HTTPS_PROXY = urls.proxy.replace("me:hunter2@", "")
    const { checks, fix } = JSON.parse((await li.run(["doctor", "--json"])).stdout)
    expect(checks.at(-1)).toMatchObject({ part: "proxy", detail: expect.stringContaining("HTTP 407") })
    expect(fix).toContain("USER:PASSWORD")
  })
})
