import { execFile } from "node:child_process"
import { tmpdir } from "node:os"
import { promisify } from "node:util"
import { isNewerThanOurs, VERSION, vouchedInstaller } from "@crosstalk/client"
import { failure, installerLoader, isLoopback, isRefused } from "@crosstalk/protocol"
import { DIST } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export async function upgrade(terminal: Terminal): Promise<void> {
  const { relay, served } = await withAccount(terminal, async (account) => ({
    relay: account.relay,
    served: await account.servedPackage().catch((error: unknown) => {
      if (isRefused(error, "version_mismatch") && "upgrade" in error.refusal && error.refusal.upgrade === "client")
        return undefined
      throw error
    }),
  }))
  // Another build of this release is taken too, so that this machine can vouch for the relay's.
  if (served && (vouchedInstaller(DIST, served) || (!isNewerThanOurs(served) && served.release !== VERSION)))
    return terminal.result({ upgraded: false }, `The relay has nothing newer than crosstalk ${VERSION}.`)

  const network = relay.startsWith("http:") && !isLoopback(relay) ? ", and the network on the way to it," : ""
  await terminal.insist(
    `Install the crosstalk that ${relay} serves? That trusts the relay${network} with this machine.`,
  )
  const installing = promisify(execFile)(process.execPath, ["-e", installerLoader(), relay], { cwd: tmpdir() })
  const { stdout, stderr } = await terminal.during("Installing", installing).catch((error: { stderr: string }) => {
    throw failure("program_failed", error.stderr.trim())
  })
  terminal.aside(stderr.trim())
  const folder = stdout.trim()
  await terminal.result(
    { upgraded: true, folder },
    `Installed in ${folder}. Open sessions use it once you restart them.`,
  )
}
