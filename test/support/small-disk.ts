import { execFileSync, spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { closeSync, openSync, rmSync, statfsSync, writeSync } from "node:fs"
import { join } from "node:path"
import { MIB } from "@crosstalk/protocol"
import { NOBODY } from "./postgres.ts"
import { scratchFolder } from "./scratch.ts"

const asRoot = process.getuid?.() === 0
/** PostgreSQL runs as nobody then, and can look only into a process of its own user. */
const HOLD = asRoot ? `setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups cat` : "cat"
const MOUNT = `mount -t tmpfs -o size="$1"m,mode=1777 tmpfs "$0" && cd "$0" && exec ${HOLD}`

const holderArgs = (mountPoint: string, sizeMib: number): string[] => [
  asRoot ? "-m" : "-rm",
  "sh",
  "-c",
  MOUNT,
  mountPoint,
  String(sizeMib),
]

export function canMountDisks(): boolean {
  return spawnSync("unshare", holderArgs(scratchFolder("disk"), 1)).status === 0
}

export interface SmallDisk {
  folder: string
  fill(leaveBytes?: number): void
  free(): void
  remount(mode: "ro" | "rw"): void
  /** The words that run a command in a folder of the disk, under a path that git can resolve. */
  runIn(subfolder: string): string[]
  remove(): void
}

/** A tmpfs in a private mount namespace, reached through the working folder of the process that holds it. */
export async function smallDisk(sizeMib = 256): Promise<SmallDisk> {
  const mountPoint = scratchFolder("disk")
  const holder = spawn("unshare", holderArgs(mountPoint, sizeMib))
  const enter = ["--target", String(holder.pid), "--mount", ...(asRoot ? [] : ["--user", "--preserve-credentials"])]
  holder.stdin.write("mounted\n")
  await once(holder.stdout, "data")
  const folder = `/proc/${holder.pid}/cwd`
  const ballast = join(folder, "ballast")
  const spare = (): number => statfsSync(folder).bavail * statfsSync(folder).bsize
  return {
    folder,
    fill(leaveBytes = 0) {
      const file = openSync(ballast, "a")
      const block = Buffer.alloc(MIB)
      for (let over = spare() - leaveBytes; over > 0; over = spare() - leaveBytes)
        writeSync(file, block, 0, Math.min(over, MIB))
      closeSync(file)
    },
    free: () => rmSync(ballast),
    remount: (mode) => void execFileSync("nsenter", [...enter, "mount", "-o", `remount,${mode}`, mountPoint]),
    runIn: (subfolder) => ["nsenter", ...enter, "env", `--chdir=${join(mountPoint, subfolder)}`],
    remove: () => void holder.stdin.end(),
  }
}
