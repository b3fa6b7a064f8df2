/** The plugin on machines that change under it, or that someone else manages. */
import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, test } from "vitest"
import { BUILT, Machine } from "../support/machine.ts"
import { standIn } from "../support/programs.ts"
import { scratchFolder } from "../support/scratch.ts"
import { Desk, openOffice, readsOnNotice } from "./support/office.ts"
import { claudeBin } from "./support/release.ts"

const { paul, invited } = openOffice()
const [, PROGRAM = ""] = BUILT

/** A command that runs its last arguments after `mounts`, in a mount namespace of their own. */
function afterMounting(mounts: string): string[] {
  return ["unshare", "--mount", "--propagation", "private", "sh", "-c", `${mounts} && exec "$@"`, "sh"]
}

/** Gives `path`, once its folder exists. */
function place(path: string): string {
  mkdirSync(dirname(path), { recursive: true })
  return path
}

function runsOn(desk: Desk, command: string[]): Machine {
  return Object.assign(new Machine(command), { env: desk.env })
}

/** Paul's message wakes the session, and the action that follows needs a yes. */
async function wakesGuarded(desk: Desk, { claude, model }: Awaited<ReturnType<Desk["openClaude"]>>): Promise<void> {
  await paul.tell(desk, "lunch is here")
  expect(await readsOnNotice(model)).toContain("lunch is here")
  model.calls("Bash", { command: "touch lunch" })
  await claude.sees(/paul.*lunch is here/)
  await claude.answer("Enter")
  await model.hears()
  model.says("Noted.")
  await claude.sees("Noted.")
  expect(claude.screen()).not.toMatch(/error/i)
}

test("open and new sessions outlive the Node of the install, and never use a project's old one", async () => {
  const ana = await invited("Ana")
  const nvm = (version: string) => place(join(ana.env.HOME ?? "", ".nvm", "versions", "node", version, "bin", "node"))
  copyFileSync(process.execPath, nvm("v20.19.0"))
  await runsOn(ana, [nvm("v20.19.0"), PROGRAM]).json("install", "claude")
  const project = scratchFolder("bin")
  standIn(project, "node", `[ "$1" = --version ] && echo v16.20.2 || touch "${project}/used"`)
  const options = { env: { PATH: `${project}:${ana.env.PATH}` }, allowedTools: ["Bash"] }
  const open = await ana.openClaude(options)
  await paul.sees(ana, "idle")

  rmSync(nvm("v20.19.0"))
  symlinkSync(process.execPath, nvm("v22.0.0"))
  await wakesGuarded(ana, open)
  await open.claude.close()
  await wakesGuarded(ana, await ana.openClaude(options))
  expect(existsSync(join(project, "used"))).toBe(false)
})

test("with no Node left at all, a session says so, and its human's tools still run", async () => {
  const ben = await invited("Ben")
  const nodes = [process.execPath, "/usr/local/bin/node", "/usr/bin/node"].filter((path) => existsSync(path))
  const within = afterMounting(nodes.map((path) => `mount --bind /dev/null "${path}"`).join(" && "))
  const { claude, model } = await ben.openClaude({ within, allowedTools: ["Bash"] })
  await claude.sees("crosstalk needs Node 20.19 or later")
  await claude.prompt("make the file")
  await model.hears()
  model.calls("Bash", { command: "touch made" })
  await model.hears()
  expect(existsSync(join(ben.cwd, "made"))).toBe(true)
})

test("the plugin installs through the newest editor extension where there is no `claude` on the PATH", async () => {
  const chloe = new Desk()
  chloe.env.PATH = scratchFolder("bin")
  const extensions = join(chloe.env.HOME ?? "", ".vscode", "extensions")
  const binary = (version: string) =>
    place(join(extensions, `anthropic.claude-code-${version}-linux-x64`, "resources", "native-binary", "claude"))
  standIn(dirname(binary("2.1.99")), "claude", "exit 1")
  symlinkSync(realpathSync(join(claudeBin, "claude")), binary("2.1.358"))

  await chloe.joinWithPlugin(await paul.invite(), "Chloe")
  const { checks } = await chloe.json<{ checks: object[] }>("doctor")
  expect(checks).toContainEqual(expect.objectContaining({ part: "plugin", status: "ok" }))
  const { model } = await chloe.openClaude({ env: { PATH: "/usr/bin:/bin" } })
  await paul.tell(chloe, "welcome")
  expect(await readsOnNotice(model)).toContain("welcome")
})

test("a session wakes, and is guarded, under a CLAUDE_CODE_SHELL_PREFIX that stays the server's parent", async () => {
  const dan = await invited("Dan")
  const bin = scratchFolder("bin")
  standIn(bin, "audit", `echo "$1" >> "${bin}/log"; timeout 600 sh -c "$1"; exit $?`)
  const env = { CLAUDE_CODE_SHELL_PREFIX: join(bin, "audit") }
  await wakesGuarded(dan, await dan.openClaude({ env, allowedTools: ["Bash"] }))
  expect(existsSync(join(bin, "log"))).toBe(true)
})

test("the doctor names allowManagedHooksOnly, and the fix that it gives works", async () => {
  const eve = await invited("Eve")
  const etc = scratchFolder("etc")
  const manage = (file: string, settings: object) =>
    writeFileSync(place(join(etc, "claude-code", file)), JSON.stringify(settings))
  const within = afterMounting(`mount -t overlay overlay -o "lowerdir=${etc}:/etc" /etc`)
  const doctor = async () => JSON.parse((await runsOn(eve, [...within, ...BUILT]).run(["doctor", "--json"])).stdout)

  manage("managed-settings.json", { allowManagedHooksOnly: true })
  const { checks, fix } = await doctor()
  expect(checks.at(-1)).toMatchObject({ part: "hooks", detail: expect.stringContaining("allowManagedHooksOnly") })
  const unhooked = await eve.openClaude({ within })
  await unhooked.claude.prompt("hello")
  await unhooked.model.hears()
  const sessions = async () =>
    (await paul.json<{ handle: string; sessions: object[] }[]>("peers")).find(({ handle }) => handle === "eve")
      ?.sessions
  await expect.poll(sessions).toMatchObject([{ wakeable: false }])
  await unhooked.claude.close()

  manage("managed-settings.d/crosstalk.json", JSON.parse(`{${/"enabledPlugins".*}/.exec(fix)}}`))
  await eve.openClaude({ within })
  await expect.poll(sessions).toMatchObject([{ wakeable: true }])
  expect((await doctor()).checks.at(-1)).toMatchObject({ part: "wake", status: "ok" })
})

test("in a sandboxed shell, a command and the doctor name the setting, and that setting works", async () => {
  const finn = await invited("Finn")
  const bin = scratchFolder("bin")
  standIn(bin, "crosstalk", `exec "${process.execPath}" "${PROGRAM}" "$@"`)
  async function inSandbox(sandbox: object): Promise<(command: string) => Promise<string>> {
    finn.configures({ sandbox: { enabled: true, failIfUnavailable: true, ...sandbox } })
    const { claude, model } = await finn.openClaude({
      env: { PATH: `${bin}:${finn.env.PATH}` },
      allowedTools: ["Bash"],
    })
    await claude.prompt("tell Paul")
    await model.hears()
    return (command) => {
      model.calls("Bash", { command })
      return model.hears()
    }
  }

  const run = await inSandbox({})
  for (const command of ["crosstalk send paul lost", "crosstalk read", "crosstalk doctor"])
    expect(await run(command)).toContain('add "crosstalk *" to "sandbox.excludedCommands"')

  await (await inSandbox({ excludedCommands: ["crosstalk *"] }))("crosstalk send paul hello")
  expect(await paul.readTexts()).toEqual(["hello"])
})
