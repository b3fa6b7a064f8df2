/** Runs in the background of Gemini CLI's shell, and wakes it by ending: `HOME KEY`. */
import { readSettings } from "@crosstalk/client/settings"
import { linkOf, listen } from "../hosts/linked/client.ts"

const [installedHome, key = ""] = process.argv.slice(2)
const link = linkOf(readSettings(installedHome).home, key)

/** Waits for the reply to the server to be written. */
const end = (output: string): void =>
  void setImmediate(() => process.stdout.write(`${output}\n`, () => process.exit(0)))

if (link) await listen(link, { wake: async ({ notice }) => end(notice) })
end("crosstalk has stopped waiting for mail. This needs no reply and no action.")
