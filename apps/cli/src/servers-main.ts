/** The two commands that serve HTTP are a program of their own, so that no other command reads their libraries. */
import { run } from "./program.ts"

await run(process.argv, async (name) =>
  name === "relay" ? (await import("./commands/relay.ts")).relay : (await import("./commands/inbox.ts")).inbox,
)
