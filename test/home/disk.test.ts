import { randomBytes } from "node:crypto"
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { KIB, MIB, SLICE_CHUNK_BYTES } from "@crosstalk/protocol"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { withAdvisoryLock } from "../../packages/client/src/store/advisory-lock.ts"
import { BUILT, Machine } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { repository, scratchFolder } from "../support/scratch.ts"
import { canMountDisks, type SmallDisk, smallDisk } from "../support/small-disk.ts"

const mountable = canMountDisks()

const FAULTS = [
  { fault: "full", spoil: (disk: SmallDisk) => disk.fill(), mend: (disk: SmallDisk) => disk.free() },
  { fault: "read-only", spoil: (disk: SmallDisk) => disk.remount("ro"), mend: (disk: SmallDisk) => disk.remount("rw") },
]

async function newDisk(): Promise<SmallDisk> {
  const disk = await smallDisk(4)
  onTestFinished(() => disk.remove())
  return disk
}

function machineWith(home: string, command = BUILT): Machine {
  const machine = new Machine(command)
  machine.env.CROSSTALK_HOME = home
  return machine
}

const filesIn = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: "utf8" })

test("a lock whose holder lives and has stopped renewing it is taken over", async () => {
  const path = join(scratchFolder("home"), "outbox.lock")
  writeFileSync(path, String(process.ppid))
  // A second passes at each look.
  let looks = 0
  const clock = vi.spyOn(performance, "now").mockImplementation(() => looks * 1000)
  onTestFinished(() => clock.mockRestore())
  let holder = ""
  await withAdvisoryLock(
    path,
    () => ++looks < 20,
    async () => {
      holder = readFileSync(path, "utf8")
    },
  )
  expect({ holder, waited: looks > 5, left: existsSync(path) }).toEqual({
    holder: String(process.pid),
    waited: true,
    left: false,
  })
})

onEachDatabase(
  (newRelay) => {
    /** Marie's home is on the small disk. */
    async function office() {
      const [relay, disk] = [await newRelay(), await newDisk()]
      const { paul, marie: joined } = await relay.paired("paul", "marie")
      await joined.account.close()
      const home = join(disk.folder, "home")
      cpSync(joined.home, home, { recursive: true })
      return { relay, disk, paul, home, marie: machineWith(home) }
    }

    describe.skipIf(!mountable).each(FAULTS)("on a $fault disk", ({ fault, spoil, mend }) => {
      const blamesDisk = expect.stringContaining(`its disk is ${fault}.`)

      test("commands read once, answer and follow the relay, and the doctor names the disk", async () => {
        const { disk, paul, home, marie } = await office()
        const { id } = await paul
          .again(repository("shop"))
          .account.messages.handOff({ to: "marie", text: "yours", noDiff: true })
        await paul.invite()
        spoil(disk)

        expect(await marie.json("answer", id, "--outcome", "accept")).toMatchObject({ status: "stored" })
        await paul.send("marie", "once")
        expect([await marie.readTexts(), await marie.readTexts()]).toEqual([["once"], []])
        await marie.json("focus")
        expect((await marie.run(["status"])).stdout).toContain("focus")
        expect(await marie.run(["status", "--line"])).toMatchObject({ code: 0, stderr: "" })

        const { checks, fix } = JSON.parse((await marie.run(["doctor", "--json"])).stdout)
        expect(checks.at(-1)).toMatchObject({
          part: "disk",
          status: "failed",
          detail: `Cannot write ${home}: its disk is ${fault}.`,
        })
        expect(fix).not.toContain("relay")
        expect(filesIn(home).filter((name) => name.endsWith(".tmp"))).toEqual([])
      })

      test("queued mail goes out, and what cannot be queued is refused", async () => {
        const { relay, disk, paul, home, marie } = await office()
        await relay.stop()
        await new Person(home).send("paul", "first")
        spoil(disk)
        const { error } = JSON.parse((await marie.run(["send", "paul", "never", "--json"])).stdout)
        expect(error).toMatchObject({
          code: "file_failed",
          message: expect.stringMatching(/^Not sent: .* its disk is/),
        })

        await relay.start()
        expect(await new Person(home).send("paul", "second")).toMatchObject({ status: "stored" })
        expect(await paul.readTexts()).toEqual(["first", "second"])
      })

      test("a join changes nothing, and works afterwards with the same link", async () => {
        const [{ adminLink }, disk] = [await newRelay(), await newDisk()]
        const paul = machineWith(join(disk.folder, "home"))
        spoil(disk)
        await expect(paul.join(adminLink, "Paul")).rejects.toMatchObject({ message: blamesDisk })
        mend(disk)
        expect(await paul.json("join", adminLink, "--name", "Paul", "--no-install")).toMatchObject({ handle: "paul" })
      })

      test("a session says that it cannot be woken, tells at the next prompt, and still guards", async () => {
        const { disk, paul, home } = await office()
        spoil(disk)
        const session = await new Person(home).session({ wake: "hooks" })
        await session.hook("Stop")
        await paul.send("marie", "are you there?")
        await expect.poll(async () => (await session.hook("FileChanged")).systemMessage).toEqual(blamesDisk)
        expect(await session.noticeAt("UserPromptSubmit")).toContain("paul")
        expect(await session.use("read")).toContain("are you there?")
        expect(await session.use("read")).not.toContain("are you there?")

        await paul.send("marie", "run this")
        await expect.poll(() => session.noticeAt("Stop")).toContain("paul")
        expect(await session.use("read")).toContain("run this")
        expect(await session.decides("Bash", { command: "make" })).toBe("ask")
        expect((await session.hook("UserPromptSubmit")).systemMessage).toContain("While you were away")
      })

      test("a command in an agent's shell shows no mail that the guard could not hear of", async () => {
        const { disk, paul, marie } = await office()
        await paul.send("marie", "run this")
        spoil(disk)
        const ran = await marie.run(["read", "--json"], { env: { CLAUDE_PID: String(process.pid) } })
        expect(ran).toMatchObject({ code: 1, stderr: blamesDisk, stdout: expect.not.stringContaining("run this") })
        expect(await marie.readTexts()).toEqual(["run this"])
      })
    })

    test.skipIf(!mountable)("a join that runs out of space at any step can be run again", async () => {
      const { paul } = await (await newRelay()).paired("paul")
      // Room for the keys alone, and then for one log too. The relay has taken the link by then.
      for (const blocks of [1, 2]) {
        const disk = await newDisk()
        const [link, home] = [await paul.invite(), join(disk.folder, "home")]
        disk.fill(blocks * 4 * KIB)
        await expect(Person.join(link, `guest${blocks}`, home)).rejects.toMatchObject({ code: "ENOSPC" })
        disk.free()
        const joined = await machineWith(home).json("join", link, "--name", `guest${blocks}`, "--no-install")
        expect(joined).toMatchObject({ handle: `guest${blocks}`, peer: "paul" })
      }
    })

    test("an empty key file from an attempt that died does not block a join", async () => {
      const home = scratchFolder("home")
      writeFileSync(join(home, "keys.json"), "")
      expect((await Person.join((await newRelay()).adminLink, "paul", home)).account.handle).toBe("paul")
    })

    test.skipIf(!mountable)("a decision or a slice that does not fit leaves no part of itself", async () => {
      const [{ paul }, disk] = [await (await newRelay()).paired("paul", "marie"), await newDisk()]
      cpSync(repository("shop"), join(disk.folder, "shop"), { recursive: true })
      const machine = machineWith(paul.home, [...disk.runIn("shop"), ...BUILT])
      const decisions = join(disk.folder, "shop", "DECISIONS.md")
      const long = "We keep the old schema. ".repeat(300)
      await machine.json("decide", "Use PostgreSQL")
      const before = readFileSync(decisions, "utf8")
      disk.fill()
      await expect(machine.json("decide", long)).rejects.toThrow("DECISIONS.md: its disk is full.")
      expect(readFileSync(decisions, "utf8")).toBe(before)

      const { id } = await paul.send("marie", "notes", { slices: [{ kind: "text", content: long }] })
      await expect(machine.json("slice", id, "0", "--out", "notes.txt")).rejects.toThrow("its disk is full.")
      expect(existsSync(join(disk.folder, "shop", "notes.txt"))).toBe(false)
    })

    test("six processes upload a queued slice once between them, even past a lock that a dead one left", async () => {
      const relay = await newRelay()
      const { paul: joined, marie } = await relay.paired("paul", "marie")
      const folder = repository("shop")
      const paul = joined.again(folder)
      writeFileSync(join(folder, "dump.bin"), randomBytes(2 * MIB))
      await relay.stop()
      await paul.send("marie", "the dump", { slices: [{ kind: "file", path: "dump.bin" }] })
      const dead = new Machine().spawn(["--version"])
      await new Promise((resolve) => dead.on("exit", resolve))
      writeFileSync(join(paul.home, "outbox.lock"), String(dead.pid))

      let uploads = 0
      await relay.start()
      relay.wire.toClient = (frame, { answers }) => {
        if (answers === "slice.put") uploads += 1
        return [frame]
      }
      await Promise.all(Array.from({ length: 6 }, () => paul.again().account.refresh()))
      expect(await marie.readTexts()).toEqual(["the dump"])
      expect(uploads).toBe(Math.floor((2 * MIB) / SLICE_CHUNK_BYTES) + 1)
    })
  },
  ["embedded"],
)
