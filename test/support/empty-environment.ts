/** Code under test runs in this process too, so it must not find the developer's proxy, home or git settings. */
import { afterAll } from "vitest"
import { removeScratch, scratchFolder } from "./scratch.ts"

const kept = /^(PATH|TMPDIR|NODE_ENV|VITEST.*)$/
for (const name of Object.keys(process.env)) if (!kept.test(name)) delete process.env[name]
process.env.HOME = scratchFolder("home")

afterAll(removeScratch)
