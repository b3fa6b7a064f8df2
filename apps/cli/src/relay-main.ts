/** The relay is a program of its own, so that no other command reads its code. */
import { run } from "./program.ts"

await run(process.argv, async () => (await import("./commands/relay.ts")).relay)
