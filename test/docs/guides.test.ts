import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { parseLink } from "@crosstalk/protocol"
import { afterEach, expect, inject, test } from "vitest"
import { CHECKOUT, type Machine, stopAll } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { freePort } from "../support/ports.ts"
import { createDatabase } from "../support/postgres.ts"
import { Company, nameOf } from "./company.ts"
import { follow } from "./console.ts"
import { Examples } from "./examples.ts"

const GUIDES = join(CHECKOUT, "docs", "guides")
const read = (name: string): string => readFileSync(join(GUIDES, name), "utf8")

afterEach(stopAll)

/** Unless the page starts a relay itself, it begins where team.md ends: Paul, Marie and Li are in the team room core. */
async function followed(page: string): Promise<string> {
  const company = new Company()
  const examples = new Examples()
  const machines = new Map<string, Machine>()
  function machineOf(who: string): Machine {
    const [handle = ""] = who.split("@")
    const machine = machines.get(who) ?? company.computerOf(handle)
    machines.set(who, machine)
    examples.stands(`/home/${handle}`, machine.env.HOME as string)
    return machine
  }

  const paul = machineOf("paul")
  const port = await freePort()
  paul.env.CROSSTALK_PORT = String(port)
  examples.stands("http://127.0.0.1:7117", `http://127.0.0.1:${port}`)
  examples.stands("[Claude Code]", "[test-host]")
  if (!page.includes("$ crosstalk relay")) {
    // Where there is a PostgreSQL, a relay starts faster on it.
    const postgresUrl = inject("postgresUrl")
    if (postgresUrl) paul.env.DATABASE_URL = await createDatabase(postgresUrl)
    const admin = await Person.join((await paul.relay({ CROSSTALK_PORT: String(port) })).link, "Paul", paul.home)
    await admin.account.rooms.create("core", true)
    const link = await admin.invite({ room: "core", uses: 2 })
    const team = [admin]
    for (const handle of ["marie", "li"]) team.push(await Person.join(link, nameOf(handle), machineOf(handle).home))
    for (const { account } of team.slice(1)) await account.peers.useLink(parseLink(link), async () => {})
    for (const { account } of [...team, ...team]) await account.refresh()
    for (const { account } of team) await account.close()
  }
  return follow(page, machineOf, examples)
}

// With `--update`, this writes the real output into the guide.
test.each(readdirSync(GUIDES).filter((name) => name.endsWith(".md") && read(name).includes("```console")))(
  "the commands of %s print what it shows",
  { timeout: 180_000 },
  async (name) => expect(await followed(read(name))).toMatchFileSnapshot(join(GUIDES, name)),
)

test("an example stands for one value, and no other word may differ", () => {
  const examples = new Examples()
  const shown = "stored id=7c1d0a9be2f4k6m3 for marie (just now)"
  expect(examples.inPlaceOf("stored id=0000aaaa1111bbbb for marie (1 min ago)", shown)).toBe(shown)
  expect(examples.real("crosstalk take 7c1d0a9be2f4k6m3")).toBe("crosstalk take 0000aaaa1111bbbb")
  expect(examples.inPlaceOf("stored id=2222cccc3333dddd for marie (just now)", shown)).not.toBe(shown)
  expect(examples.inPlaceOf("queued id=0000aaaa1111bbbb for marie (just now)", shown)).not.toBe(shown)
})
