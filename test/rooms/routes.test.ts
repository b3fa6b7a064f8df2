import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { sharedProject } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"

onEachDatabase((newRelay) => {
  test("a follow-up to one's own post goes where the post went, from wherever it is written", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await gather("core", paul, [marie, ben])
    await paul.parts.contacts.sync()
    const { id } = await paul.send("#core", "the schema changes today", { folder: sharedProject()() })
    const followUp = await paul.send("#core", "it has changed", { replyTo: id })

    const routesOf = (message: string) =>
      relay.query(`select recipient, repo, branch from deliveries where message = '${message}' order by id`)
    const routes = await routesOf(id)
    expect(routes.map(({ branch }) => typeof branch)).toEqual(["string", "string"])
    expect(await routesOf(followUp.id)).toEqual(routes)
  })

  test("a follow-up to one's own reply goes to the session that was answered", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await gather("core", paul, [marie, ben])
    const api = await marie.session({ name: "api" })
    const post = idIn(await api.use("send", { to: "#core", text: "is the schema final?" }))
    await paul.parts.contacts.sync()
    const reply = await paul.send("#core", "yes", { replyTo: post })
    await paul.send("#core", "but for one index", { replyTo: reply.id })

    const [first, second] = await relay.query(
      `select anchor, session from deliveries where recipient = '${marie.id}' and kind = 'message'`,
    )
    expect([first.anchor, second]).toEqual(["reply", first])
  })
})
