/** Someone may upgrade the package and never run a command, so open sessions watch for that. */
import { execFile } from "node:child_process"
import { delimiter, dirname, join } from "node:path"
import { promisify } from "node:util"
import { logged } from "@crosstalk/client"
import { findProgram, invocation } from "@crosstalk/client/platform"
import { VERSION } from "@crosstalk/client/version"
import { MINUTE_MS } from "@crosstalk/protocol"
import { compareToOwn, type Installed, installedIn, pluginFolders } from "./installed.ts"
import { launch } from "./launch.ts"
import { stampOf } from "./stamp.ts"

/** `tell` is given a line for the human, once, if this process has become the older version. Gives the way to stop. */
export function keepPluginsFresh(home: string, tell: (line: string) => void): () => void {
  const installs = (): Installed[] => pluginFolders(home).flatMap((root) => installedIn(root) ?? [])
  let told = false
  const check = async (): Promise<void> => {
    const changed = installs().find(({ bundle, stamp }) => stampOf(bundle) !== stamp)
    if (changed) await runPackage(home, changed)
    const newer = installs().find(({ version }) => compareToOwn(version) > 0)
    if (!newer || told) return
    told = true
    tell(`Version ${newer.version} is installed. This session runs ${VERSION} until you restart it.`)
  }
  const checkQuietly = (): void => void check().catch(logged(home, "refresh the plugin"))
  const timer = setInterval(checkQuietly, MINUTE_MS).unref()
  checkQuietly()
  return () => clearInterval(timer)
}

/** Only the new code knows its own manifests, and any of its commands refreshes them. */
async function runPackage(home: string, { bundle, node, searchPath }: Installed): Promise<void> {
  // Some package managers put each version in a new folder. Then the PATH leads to it.
  const { command, args } = stampOf(bundle)
    ? launch(bundle, node, join(bundle, "..", "crosstalk.js"))
    : { command: findProgram("crosstalk", searchPath), args: [] }
  if (!command) return
  const [program, words, options] = invocation(command, [...args, "--version"])
  const env = { ...process.env, CROSSTALK_HOME: home, PATH: dirname(process.execPath) + delimiter + searchPath }
  await promisify(execFile)(program, words, { ...options, env, cwd: home, timeout: MINUTE_MS })
}
