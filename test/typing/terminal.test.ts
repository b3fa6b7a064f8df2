import { once } from "node:events"
import { type AddressInfo, createServer } from "node:net"
import { expect, onTestFinished, test } from "vitest"
import { BUILT, Machine, stopAll } from "../support/machine.ts"
import type { Person } from "../support/person.ts"
import { write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"

function machineOf({ home }: Person, command = BUILT): Machine {
  const machine = new Machine(command)
  machine.env.CROSSTALK_HOME = home
  onTestFinished(stopAll)
  return machine
}

const CROSSTALK = BUILT.map((word) => `'${word}'`).join(" ")

onEachDatabase(
  (newRelay) => {
    test("what `head` hides is counted first, and can be seen again", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const ids: string[] = []
      for (const name of ["one", "two", "three"]) ids.push((await ana.send("ben", `${name}\n`.repeat(30))).id)
      const bens = machineOf(ben)
      expect((await bens.run(["read", "--peek"])).stdout).toMatch(/^3 new messages, left unread\.\n.*three/s)
      await bens.run(["read", "--peek", ids[0]])
      expect(await bens.json("read", "--peek")).toHaveLength(3)
      expect(await ben.peek()).toHaveLength(3)

      const { stdout } = await machineOf(ben, ["sh", "-c", `${CROSSTALK} read | head -20`]).run([])
      expect(stdout).not.toContain("three")
      expect(stdout.split("\n")[0]).toMatch(new RegExp(`^3 new messages.*crosstalk read ID.*${ids.join(" ")}$`))
      expect((await bens.run(["read", ids[2]])).stdout).toContain("three")
    })

    test("UTF-16 with a byte order mark is text, on standard input and in a slice", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const [anas, bens] = [machineOf(ana), machineOf(ben)]
      const little = Buffer.from("\ufeffcafé 后端 🚀\r\ntwo\r\n", "utf16le")
      for (const input of [little, Buffer.from(little).swap16()]) {
        write(anas.cwd, { "out.log": input })
        const { stdout } = await anas.run(["send", "ben", "--file", "out.log", "--json"], { input })
        expect(await ben.readTexts()).toEqual(["café 后端 🚀\ntwo"])
        expect((await bens.run(["slice", JSON.parse(stdout).id])).stdout).toContain(">\ncafé 后端 🚀\ntwo\n")
      }
      write(anas.cwd, { "a.bin": Buffer.from([1, 0, 2]) })
      const { id } = await anas.json("send", "ben", "bytes", "--file", "a.bin")
      expect(await bens.run(["slice", id])).toMatchObject({ stdout: "", stderr: expect.stringContaining("is binary") })
      await ben.readTexts()
      const noText = [Buffer.from("hi", "utf16le"), Buffer.from("café", "latin1"), little.subarray(0, -1)]
      for (const input of noText)
        expect((await anas.run(["send", "ben"], { input })).stderr).toContain("not UTF-8 text")

      await anas.run(["send", "ben"], { input: "a real \ufffd" })
      await anas.run(["send", "ben"], { input: Buffer.from(`\ufeff${"x\r\n".repeat(32_000)}`, "utf16le") })
      expect(await ben.readTexts()).toEqual(["a real \ufffd", "x\n".repeat(32_000).trimEnd()])
    })

    test("a terminal shows no untrusted tags, and a pipe keeps them", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      await ben.session({ name: "api" })
      await ben.send("ana", "hello")
      for (const line of ["send ben/nope hi", "send ben/nope hi --json", "peers", "read --peek"]) {
        const { stdout } = await machineOf(ana, ["script", "-qec", `${CROSSTALK} ${line}`, "/dev/null"]).run([])
        expect(stdout).toContain("│ ")
        expect(stdout).not.toContain("untrusted-")
        const piped = await machineOf(ana).run(line.split(" "))
        expect(piped.stdout + piped.stderr).toContain("<untrusted-")
      }
    })

    test("`peers` marks a session that cannot be woken", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      await ben.session({ name: "api" })
      await ben.session({ name: "hookless", wake: "hooks" })
      const anas = machineOf(ana)
      expect(await anas.json("peers")).toMatchObject([{ sessions: [{ wakeable: true }, { wakeable: false }] }])
      expect((await anas.run(["peers"])).stdout).toContain(
        "ben/api: idle [test-host]\n  ben/hookless: idle (cannot be woken) [test-host]\n",
      )
    })

    test("a peer's local time is that of the session where they last typed", async () => {
      const { ana, ben } = await (await newRelay()).paired("ana", "ben")
      const open = async (TZ: string, env = {}) => {
        const session = await machineOf(ben).session({ env: { TZ, ...env } })
        await session.use("peers")
        return session
      }
      const hoursAhead = async () => {
        const [, hour, minute] = /(\d\d):(\d\d)/.exec((await ana.peers())[0]?.localTime ?? "") ?? []
        const ahead = Number(hour) + Number(minute) / 60 - (Date.now() % 86_400_000) / 3_600_000
        return Math.round(ahead + 24) % 24
      }
      const tokyo = await open("Asia/Tokyo")
      await tokyo.hook("UserPromptSubmit")
      await expect.poll(hoursAhead).toBe(9)
      await open("UTC")
      const script = await open("UTC", { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" })
      await script.hook("UserPromptSubmit")
      await expect
        .poll(async () => (await ana.peers())[0]?.sessions.filter(({ state }) => state === "busy"))
        .toHaveLength(2)
      expect(await hoursAhead()).toBe(9)

      await (await open("Asia/Dubai")).hook("UserPromptSubmit")
      await expect.poll(hoursAhead).toBe(4)
    })

    test("a link that a mail filter wrapped joins the relay, and the filter hears nothing", async () => {
      const relay = await newRelay()
      const { ana } = await relay.paired("ana")
      let contacts = 0
      const filter = createServer((socket) => {
        contacts += 1
        socket.destroy()
      }).listen(0, "127.0.0.1")
      onTestFinished(() => void filter.close())
      await once(filter, "listening")
      const link = await ana.invite()
      const { port } = filter.address() as AddressInfo
      await new Machine().join(`http://127.0.0.1:${port}/?url=${encodeURIComponent(link)}&data=05`, "Ben")
      await expect.poll(() => ana.peers()).toMatchObject([{ handle: "ben" }])
      expect(contacts).toBe(0)
    })
  },
  ["embedded"],
)
