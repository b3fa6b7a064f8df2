import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { crc32 } from "node:zlib"
import { VERSION } from "@crosstalk/client/version"
import { afterAll, expect, test } from "vitest"
import { Machine, stop, stopAll } from "../support/machine.ts"
import { PackageCopy } from "../support/package-copy.ts"

afterAll(stopAll)

function machineWith(command?: string[]) {
  const machine = new Machine(command)
  mkdirSync(machine.home)
  writeFileSync(join(machine.home, "identity.json"), "")
  const folder = join(machine.home, "code-cache")
  const version = async () => (await machine.run(["--version"])).stdout.trim()
  return { machine, folder, file: join(folder, "help.bytecode"), version }
}

test("first runs that race leave one private cache, which later runs take as it is", async () => {
  const { folder, file, version } = machineWith()
  expect(await Promise.all([version(), version(), version()])).toEqual([VERSION, VERSION, VERSION])
  expect(readdirSync(folder)).toEqual(["help.bytecode"])
  const { ino, mode } = statSync(file)
  expect(mode & 0o777).toBe(0o600)

  expect(await version()).toBe(VERSION)
  expect(statSync(file).ino).toBe(ino)
})

test("a cache that is damaged, cut short or made under other V8 flags is replaced", async () => {
  const { machine, file, version } = machineWith()
  await version()
  const whole = readFileSync(file)
  for (const spoilt of [Buffer.from(whole).fill(7, 1000, 100_000), whole.subarray(0, 1000), Buffer.alloc(0)]) {
    writeFileSync(file, spoilt)
    expect(await version()).toBe(VERSION)
    expect(readFileSync(file).equals(spoilt)).toBe(false)
  }

  const { ino } = statSync(file)
  expect((await machine.run(["--version"], { env: { NODE_OPTIONS: "--jitless" } })).code).toBe(0)
  expect(statSync(file).ino).not.toBe(ino)
})

test("the bytecode of other code is not run, nor is any that belongs to another user", async () => {
  const copy = new PackageCopy()
  const { machine, file, version } = machineWith(copy.command)
  await version()
  const bytecode = readFileSync(file).subarray(4)
  // It has the same length, which is all that V8 checks.
  const later = VERSION.replace(/^\d/, "9")
  copy.becomes(later)
  expect(await version()).toBe(later)

  const node = crc32([process.version, process.platform, process.arch, process.execPath].join())
  const forged = Buffer.concat([Buffer.alloc(4), bytecode])
  forged.writeUInt32BE(crc32(bytecode, crc32(readFileSync(join(copy.dist, "commands.js")), node)))
  writeFileSync(file, forged)
  expect(await version()).toBe(VERSION)
  const asAnother = { NODE_OPTIONS: "--import=data:text/javascript,process.getuid=()=>12345" }
  expect((await machine.run(["--version"], { env: asAnother })).stdout.trim()).toBe(later)
  expect(readFileSync(file).equals(forged)).toBe(true)
})

test("a cache that cannot be written costs nothing, and neither a typing error nor a missing home leaves one", async () => {
  const { machine, folder } = machineWith()
  await machine.run(["sned"])
  expect(existsSync(folder)).toBe(false)
  writeFileSync(folder, "not a folder")
  expect(await machine.run(["--version"])).toEqual({ code: 0, stdout: `${VERSION}\n`, stderr: "" })

  const home = join(machine.home, "none")
  await machine.run(["--version"], { env: { CROSSTALK_HOME: home } })
  expect(existsSync(home)).toBe(false)
})

test("a session takes the cache that an earlier one left", async () => {
  const { machine, folder } = machineWith()
  const inodeAfterSession = async () => {
    await stop((await machine.session()).process, "SIGTERM")
    return statSync(join(folder, "session.bytecode")).ino
  }

  expect(await inodeAfterSession()).toBe(await inodeAfterSession())
})
