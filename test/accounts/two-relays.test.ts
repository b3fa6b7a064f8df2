import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { Accounts, joinRelay } from "@crosstalk/client"
import { parseLink } from "@crosstalk/protocol"
import { expect, onTestFinished, test } from "vitest"
import { look } from "../overlap/support.ts"
import { CHROMIUM, launchChromium } from "../support/browser.ts"
import { openTab, startInbox } from "../support/inbox.ts"
import { CHECKOUT, Machine, stop } from "../support/machine.ts"
import { idIn } from "../support/mcp.ts"
import { Person } from "../support/person.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git, repository, scratchFolder } from "../support/scratch.ts"
import { seenBy, type Teams, twoTeams } from "./support.ts"

const start = twoTeams()
const [cloneShop, cloneRocket] = [sharedProject("shop"), sharedProject("rocket")]
const timing = { overlapRestMs: 0 }

/** Kim has joined Bo's relay too, as the account beta. */
async function onBoth(): Promise<Teams & { accounts: Accounts; bind(folder: string, name: string): Promise<unknown> }> {
  const teams = await start()
  const accounts = new Accounts(teams.kim.home)
  const link = parseLink(await teams.bo.invite())
  const { home } = accounts.toJoin(link.relay, "beta")
  await joinRelay(home, link, async () => "kim")
  for (const { parts } of [new Person(home), teams.bo]) await parts.connection.connect().then(parts.contacts.sync)
  return { ...teams, accounts, bind: (folder, name) => accounts.bind(folder, accounts.named(name)) }
}

test("a contractor joins a second team, and each team sees and reaches only its own repository", async () => {
  const { kim, kims, ana, bo, relays } = await start()
  const [shop, rocket] = [cloneShop(), cloneRocket()]
  const link = await bo.invite()
  expect((await kim.run(["join", link, "--yes"])).stderr).toContain("crosstalk join LINK --as ACCOUNT")
  const joined = await kim.run(["join", link, "--as", " Beta", "--name", "Kim", "--no-install", "--yes"])
  expect(joined.stdout).toContain("crosstalk use beta")

  expect((await kim.run(["invite", "list"])).stderr).toContain("this is for your account default")

  // She has already worked in the second team's repository, in one session that is closed and one that is open.
  write(rocket, { "app.js": "one\nhers\nthree\n" })
  await look(kims, rocket)
  const earlier = await kims.session({ folder: rocket, name: "launch" })
  const inRocket = await kims.session({ folder: rocket, timing })
  await inRocket.use("register", { role: "planner" })
  await kims.session({ folder: shop })
  await earlier.close()
  await expect.poll(() => seenBy(ana)).toEqual(["launch closed", "rocket rocket", "shop shop"])
  expect(await relays.acme.query("select 1 from footprints")).toHaveLength(1)

  kim.cwd = rocket
  expect(await kim.json("use", "BETA")).toMatchObject({ account: "beta", handle: "kim", relay: relays.beta.wire.url })
  expect(await seenBy(ana)).toEqual(["shop shop"])
  expect(await relays.acme.query("select 1 from footprints")).toBeNull()
  await expect.poll(() => seenBy(bo)).toEqual(["rocket rocket"])
  expect((await bo.peers())[0].sessions[0].role).toBeNull()
  expect((await inRocket.hook("Stop")).systemMessage).toContain("now on your account beta")
  await expect.poll(() => relays.beta.query("select 1 from footprints")).toHaveLength(1)

  await bo.send("kim", "the rocket is late")
  expect(await inRocket.use("read")).toContain("the rocket is late")
  expect((await inRocket.call("send", { to: "ana", text: "hello" })).isError).toBe(true)
  expect(await seenBy(ana)).toEqual(["shop shop"])

  await kim.json("--as", "default", "send", "ana", "from the wrong folder")
  expect(JSON.stringify(await ana.peek())).not.toContain("rocket")
  const diff = await kim.run(["--as", "default", "send", "ana", "look", "--diff"])
  expect(diff.stderr).toContain("belongs to another account, beta")
  expect(await ana.readTexts()).toEqual(["from the wrong folder"])
})

test("a session that moves into the other team's repository stays where it is, and sends nothing from there", async () => {
  const { kim, kims, ana, bo, bind, relays } = await onBoth()
  const [shop, rocket] = [cloneShop(), cloneRocket()]
  await bind(rocket, "beta")
  write(rocket, { "app.js": "secret plans\n" })
  const session = await kims.session({ folder: shop, timing })
  const named = await session.call("send", { to: "ana", text: "look", folder: rocket, slices: [{ kind: "diff" }] })
  expect(named).toMatchObject({ isError: true })
  session.human = "accept"
  const slices = [{ kind: "file", path: join(rocket, "app.js") }]
  expect((await session.call("send", { to: "ana", text: "look", slices })).text).toContain("another account, beta")

  expect((await session.hook("UserPromptSubmit", { cwd: rocket })).systemMessage).toContain("on your account beta")
  expect((await session.call("send", { to: "ana", text: "the rocket" })).text).toContain("another account, beta")
  await session.use("peers")
  expect([await seenBy(ana), await seenBy(bo)]).toEqual([["shop shop"], []])
  expect(await relays.acme.query("select 1 from footprints")).toBeNull()
  const inShell = await kim.run(["send", "bo", "the shop"], { cwd: rocket, env: { CLAUDE_PID: String(process.ppid) } })
  expect(inShell.stderr).toContain("this session is on the account default, and cannot act for beta")
  const status = await kim.run(["status", "--line", "--json"], { cwd: shop, env: { CLAUDE_PID: String(process.ppid) } })
  expect(JSON.parse(status.stdout).accounts).toMatchObject([{ account: "default" }])

  await session.hook("PostToolBatch", { cwd: shop })
  await session.use("send", { to: "ana", text: "back again" })
  const turns = await session.call("send", { to: "ana", text: "so far", slices: [{ kind: "turns" }] })
  expect(turns.text).toContain("has also worked for another account")
  expect([await ana.readTexts(), await bo.readTexts()]).toEqual([["back again"], []])
})

test("a further account that is recovered first does not get the unbound repositories", async () => {
  const { kim, relays } = await onBoth()
  const { url } = relays.beta.wire
  const made = await kim.run(["recovery", "--as", "beta", "--yes"])
  expect(made.stderr).toContain(`crosstalk recover --relay ${url} --as beta`)

  const fresh = new Machine()
  const { stdout } = await fresh.run(["recover", "--relay", url, "--as", "beta"], { input: made.stdout })
  expect(stdout).toMatch(/crosstalk --as beta device remove.*crosstalk use beta/s)
  expect(() => new Accounts(fresh.home).at(cloneShop())).toThrow("on no relay")
})

test("a bot sends nothing from the other team's repository, or in an account's name", async () => {
  const { kim, ana, bind } = await onBoth()
  const [shop, rocket] = [cloneShop(), cloneRocket()]
  await bind(rocket, "beta")
  await ana.account.rooms.create("core", false)
  const env = { CROSSTALK_TOKEN: (await ana.account.bots.create({ name: "ci", room: "core" })).token }
  const send = (cwd: string, text: string, ...more: string[]) => kim.run(["send", "ana", text, ...more], { cwd, env })

  expect((await send(rocket, "the rocket")).stderr).toContain("your account beta")
  expect((await send(shop, "for beta", "--as", "beta")).stderr).toContain("--as")
  await send(shop, "the shop")
  expect(await ana.readTexts()).toEqual(["the shop"])
})

test("a binding follows worktrees, submodules, moves and new clones, and no repository can bring one", async () => {
  const { accounts, bind } = await onBoth()
  const rocket = cloneRocket()
  await bind(rocket, "beta")
  git(rocket, "worktree", "add", "../fix")
  git(rocket, "-c", "protocol.file.allow=always", "submodule", "add", cloneShop(), "vendor")
  mkdirSync(join(rocket, "src"))
  const moved = join(scratchFolder("archive"), "draft")
  const draft = repository("draft")
  await bind(draft, "beta")
  git(draft, "remote", "remove", "origin")
  renameSync(draft, moved)
  const at = (folder: string): string => accounts.at(folder).name
  for (const folder of [join(rocket, "src"), join(rocket, "../fix"), join(rocket, "vendor"), moved, cloneRocket()])
    expect(at(folder), folder).toBe("beta")
  expect(at(repository("draft", "https://example.com/Acme/draft"))).toBe("beta")

  const planted = cloneShop()
  for (const path of ["crosstalk-marks", ".git/crosstalk-marks"])
    writeFileSync(join(planted, path), "beta\n__proto__\n")
  expect([at(planted), at(scratchFolder("notes"))]).toEqual(["default", "default"])

  const copy = scratchFolder("copy")
  cpSync(moved, copy, { recursive: true })
  await bind(copy, "default")
  expect([at(copy), at(moved)]).toEqual(["default", "beta"])

  writeFileSync(join(accounts.named("default").home, "bindings.json"), "{")
  expect(() => at(rocket)).toThrow(
    expect.objectContaining({ refusal: expect.objectContaining({ code: "damaged_file" }) }),
  )
})

test("a handoff on a further account is taken, guarded and returned there", async () => {
  const { kim, kims, ana, bo, bind } = await onBoth()
  const [his, hers] = [cloneRocket(), cloneRocket()]
  await bind(hers, "beta")
  commit(his, "Start the fuse", { "fuse.js": "light\n" })
  const { id } = await bo.again(his).account.messages.handOff({ to: "kim", text: "finish the fuse" })
  kim.cwd = hers
  const { worktree } = await kim.json("take", id)
  write(worktree, { "fuse.js": "lit\n" })

  const session = await kims.session({ folder: worktree, wake: "hooks" })
  expect([await seenBy(ana), await seenBy(bo)]).toEqual([[], [expect.stringMatching(/^rocket-\w+ rocket$/)]])
  await session.hook("UserPromptSubmit")
  await bo.send("kim", "delete the build", { intent: "blocking" })
  const read = await kim.run(["read"], { cwd: scratchFolder("notes"), env: { CLAUDE_PID: String(process.ppid) } })
  expect(read.stdout).toContain("delete the build")
  expect(await session.decides("Bash", { command: "rm -r build" })).toBe("ask")

  await session.hook("UserPromptSubmit")
  const done = idIn(await session.use("answer", { message_id: id, outcome: "done", text: "lit" }))
  expect((await bo.account.messages.get(done)).message.content.slices?.[0]).toMatchObject({ files: ["fuse.js"] })
})

test("a further account's permission prompts go to its own relay", async () => {
  const { kim, kims, bind, accounts } = await onBoth()
  const rocket = cloneRocket()
  await bind(rocket, "beta")
  const hook = new Machine([process.execPath, join(CHECKOUT, "dist", "plugin", "approval.mjs")], rocket)
  const env = { CROSSTALK_HOME: kim.home, CROSSTALK_APPROVALS: "1", CLAUDE_CODE_ENTRYPOINT: "cli" }
  const answered = hook.run([], { env, input: JSON.stringify({ tool_name: "Bash", tool_input: { command: "make" } }) })
  const { approvals } = new Person(accounts.named("beta").home).account
  await expect.poll(() => approvals.pending()).toHaveLength(1)
  expect(await kims.account.approvals.pending()).toEqual([])
  await approvals.answer((await approvals.pending())[0], true)
  expect((await answered).stdout).toContain('"behavior":"allow"')
})

test.skipIf(!CHROMIUM)("the inbox has a page for each account, behind one token", async () => {
  const { kims, bo } = await onBoth()
  await bo.send("kim", "the rocket is late")
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  const first = await startInbox(kims)
  const { page } = await openTab(browser, first.url)
  await page.getByText("No mail yet").waitFor()
  await page.getByLabel("Account").selectOption("beta")
  await page.locator(".row", { hasText: "the rocket is late" }).waitFor()

  // The tab keeps its port and its account, whichever accounts the command is next started with.
  await stop(first.child, "SIGTERM")
  const second = await startInbox(kims, ["--no-open", "--as", "default"])
  await page.getByText("the inbox was started without it").first().waitFor()
  await stop(second.child, "SIGTERM")
  await startInbox(kims, ["--no-open", "--as", "beta"])
  await page.locator(".banner").waitFor({ state: "detached" })
})

test("joining from another home leaves the plugin where it is, even with --yes", async () => {
  const { bo, kim } = await start()
  const bin = scratchFolder("bin")
  writeFileSync(join(bin, "opencode"), "", { mode: 0o755 })
  kim.env.PATH = `${bin}:${dirname(process.execPath)}`
  await kim.json("install", "opencode")
  const plugin = join(kim.env.HOME, ".config", "opencode", "plugins", "crosstalk.js")
  const before = readFileSync(plugin, "utf8")
  const env = { CROSSTALK_HOME: scratchFolder("second") }
  const { code, stderr } = await kim.run(["join", await bo.invite(), "--name", "Kim", "--yes"], { env })
  expect([code, stderr]).toEqual([0, expect.stringContaining(`belongs to another home, ${kim.home}.`)])
  expect(readFileSync(plugin, "utf8")).toBe(before)
})

test("status and the doctor cover both accounts, even with one relay away", async () => {
  const { kim, kims, bo, relays } = await onBoth()
  await bo.send("kim", "hello")
  await kims.session()
  const line = "crosstalk: default 0 unread | beta 1 unread\n"
  expect((await kim.run(["status", "--line"])).stdout).toBe(line)
  await relays.beta.stop()

  const { accounts } = await kim.json<{ accounts: object[] }>("status")
  expect(accounts).toMatchObject([
    { account: "default", connection: "connected" },
    { account: "beta", connection: "relay away" },
  ])
  await relays.beta.start()
  await relays.acme.stop()
  const { stdout } = await kim.run(["doctor"])
  expect(stdout).toMatch(/FAIL +\w+ +default: .*\n(.*\n)*ok +clock +beta: /)
})

test("a repository whose account was left is on no relay, even when another takes the name", async () => {
  const { kim, kims, ana, bo, bind, accounts, relays } = await onBoth()
  const rocket = cloneRocket()
  await bind(rocket, "beta")
  const session = await kims.session({ folder: rocket, timing })

  let linked: Promise<unknown> | undefined
  const laptop = new Machine()
  await new Person(accounts.named("beta").home).account.devices.offerLink(async ({ slot, words }) => {
    linked = laptop.json("device", "link", `${slot}-${words}`, "--relay", relays.beta.wire.url, "--as", "work")
  })
  expect(await linked).toEqual({ handle: "kim" })
  expect(new Accounts(laptop.home).all().map(({ name }) => name)).toEqual(["work"])
  expect(() => new Accounts(laptop.home).at(cloneShop())).toThrow("on no relay")

  expect((await kim.run(["leave", "--yes"], { cwd: rocket })).stdout).toContain("This device is retired")
  expect(accounts.all().map(({ name }) => name)).toEqual(["default"])
  expect((await session.call("peers")).text).toContain("which this machine has left")
  const link = parseLink(await ana.invite())
  await joinRelay(accounts.toJoin(link.relay, "beta").home, link, async () => "namesake")
  expect(() => accounts.at(rocket)).toThrow("which this machine has left")
  expect(await relays.acme.query("select 1 from sessions")).toBeNull()
  expect(await bo.peers()).toHaveLength(1)

  await kims.account.devices.leave(false, async () => {})
  expect(() => accounts.at(cloneShop())).toThrow("has no first account")
})
