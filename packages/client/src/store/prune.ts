/**
 * Deletes from the home folder what is of no more use. Keys, signed logs, queued mail and retired identities are never
 * touched, nor is any file that crosstalk did not name. `run/` is swept whenever a session starts.
 */
import { existsSync, type Stats, writeFileSync } from "node:fs"
import { lstat, readdir, readFile, readlink, rename, rm } from "node:fs/promises"
import { join } from "node:path"
import { DAY_MS, SENT_KEPT_MS } from "@crosstalk/protocol"
import { isRunning } from "../base/platform.ts"
import { logged } from "./client-log.ts"
import { makePrivateFolder, PRIVATE_FILE } from "./files.ts"
import { homePath, isHomeEntry, PLUGIN_FOLDERS } from "./home.ts"
import { olderIdsFile } from "./read-ids.ts"

/** Mail that is sent again after a restore starts its retention anew. */
const PAST_RETENTION_MS = 30 * DAY_MS
const UNSENT_KEPT_MS = 90 * DAY_MS
const UNUSED_KEPT_MS = 180 * DAY_MS
const OLD_BUILDS_KEPT_MS = 30 * DAY_MS
const LEFTOVERS_KEPT_MS = 2 * DAY_MS

export interface Pruning {
  now: number
  /** How long the relay keeps mail. */
  retentionMs: number
  /** The ids of the people and rooms that are still trusted. */
  trusted(): string[]
  /** Whether a person's sessions can still be addressed. */
  isAddressable(person: string): boolean
  /** Drops expired mail from the local history. Called only if there is one. */
  expireHistory?(): Promise<unknown>
}

/** Of all the processes on this machine, one a day does the work. A step that fails does not stop the others. */
export async function pruneDaily(home: string, pruning: Pruning): Promise<void> {
  if (!claimDay(home, pruning.now)) return
  for (const step of stepsOf(home, pruning)) await step().catch(logged(home, "prune the home folder"))
}

function claimDay(home: string, now: number): boolean {
  const claim = join(homePath(home, "pruned"), String(Math.floor(now / DAY_MS)))
  // After `leave` there is nothing to prune, and no folder should come back.
  if (existsSync(claim) || !existsSync(homePath(home, "identity"))) return false
  makePrivateFolder(homePath(home, "pruned"))
  try {
    writeFileSync(claim, "", { flag: "wx", mode: PRIVATE_FILE })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false
    throw error
  }
}

function stepsOf(
  home: string,
  { now, retentionMs, trusted, isAddressable, expireHistory }: Pruning,
): (() => Promise<void>)[] {
  const today = Math.floor(now / DAY_MS)
  const mailKeptMs = retentionMs + PAST_RETENTION_MS
  const older = (ms: number, { mtimeMs }: Stats): boolean => now - mtimeMs > ms
  const isLeftover = (name: string, stats: Stats): boolean => name.endsWith(".tmp") && older(LEFTOVERS_KEPT_MS, stats)
  // Setting a file aside changes only its ctime.
  const isOldDamaged = (name: string, { ctimeMs }: Stats): boolean =>
    name.endsWith(".damaged") && now - ctimeMs > UNSENT_KEPT_MS
  const inFolder = (what: Parameters<typeof homePath>[1], isDue: IsDue) => () =>
    removeFrom(homePath(home, what), (name, stats) => isLeftover(name, stats) || isDue(name, stats))
  const idOf = (name: string): string => name.replace(".json", "")

  return [
    () => rotateReadIds(homePath(home, "read"), now - mailKeptMs),
    inFolder("outbox", isOldDamaged),
    inFolder("refused", (name, stats) =>
      name.endsWith(".json") ? older(UNSENT_KEPT_MS, stats) : isOldDamaged(name, stats),
    ),
    inFolder("sent", (day) => Number(day) < today - SENT_KEPT_MS / DAY_MS),
    inFolder("taken", (_, stats) => older(mailKeptMs, stats)),
    inFolder("checkouts", (_, stats) => older(UNUSED_KEPT_MS, stats)),
    inFolder("registrations", (_, stats) => older(UNUSED_KEPT_MS, stats)),
    inFolder("trusted", (name, stats) => older(UNUSED_KEPT_MS, stats) && !trusted().includes(idOf(name))),
    inFolder("sessionNames", (name, stats) => !isAddressable(idOf(name)) && older(LEFTOVERS_KEPT_MS, stats)),
    ...(["codes", "notices", "gitAnswers"] as const).map((what) =>
      inFolder(what, (_, stats) => older(LEFTOVERS_KEPT_MS, stats)),
    ),
    ...(["people", "rooms"] as const).map((what) => inFolder(what, () => false)),
    inFolder("notify", (_, stats) => older(mailKeptMs, stats)),
    inFolder("codeCache", (_, stats) => older(UNUSED_KEPT_MS, stats)),
    inFolder("pruned", (day) => Number(day) < today - 1),
    () =>
      removeFrom(home, (name, stats) => {
        const [, stem = ""] = /^(.+)\.\w+\.tmp$/.exec(name) ?? []
        if (isHomeEntry(stem)) return isLeftover(name, stats)
        const path = join(home, name)
        if (path === homePath(home, "wakeTrace")) return older(LEFTOVERS_KEPT_MS, stats)
        // A session that died while taking an away log left it under a longer name.
        const awayLogs = [homePath(home, "readWhileAway"), homePath(home, "answeredWhileAway")]
        return awayLogs.includes(path.replace(/\.\w{16}$/, "")) && older(mailKeptMs, stats)
      }),
    () => removeOldBuilds(home, now),
    async () => void ((await namesIn(homePath(home, "history"))).length > 0 && (await expireHistory?.())),
  ]
}

/**
 * A file's mtime dates the newest id in it, so the ids need no dates of their own. Renaming, unlike rewriting, loses no
 * id that another process is adding.
 */
async function rotateReadIds(folder: string, cutoff: number): Promise<void> {
  await removeFrom(folder, (_, { mtimeMs }) => mtimeMs < cutoff, /\.old$/)
  for (const name of await namesIn(folder)) {
    const path = join(folder, name)
    if (name.endsWith(".ids") && !existsSync(olderIdsFile(path))) await rename(path, olderIdsFile(path))
  }
}

/** A session runs the build that was current when it started. */
async function removeOldBuilds(home: string, now: number): Promise<void> {
  for (const name of PLUGIN_FOLDERS) {
    const folder = homePath(home, name)
    // What names the current build: Claude Code's manifest, or for the other hosts a symlink.
    const pointer =
      name === "claudePlugin" ? join(folder, ".claude-plugin", "marketplace.json") : join(folder, "current")
    const stats = await statsOf(pointer)
    if (!stats || now - stats.mtimeMs < OLD_BUILDS_KEPT_MS) continue
    // A second configuration of the host may not have been updated.
    if ((await namesIn(join(folder, "installs"))).length > 1) continue
    if (await hasSessionFromBefore(homePath(home, "run"), stats.mtimeMs)) continue
    const current = await (stats.isSymbolicLink() ? readlink(pointer) : readFile(pointer, "utf8"))
    // A build that is newer than the pointer is being installed just now.
    await removeFrom(
      folder,
      (build, { mtimeMs }) => !current.includes(build) && mtimeMs < stats.mtimeMs,
      /^[\da-f]{12}$/,
    )
  }
}

async function hasSessionFromBefore(run: string, time: number): Promise<boolean> {
  for (const pid of await namesIn(run)) {
    if (!isRunning(Number(pid))) continue
    // Not every file system records a birth time, so the session's files count too.
    for (const name of [".", ...(await namesIn(join(run, pid)))]) {
      const stats = await statsOf(join(run, pid, name))
      if (stats && Math.min(stats.birthtimeMs, stats.mtimeMs) <= time) return true
    }
  }
  return false
}

type IsDue = (name: string, stats: Stats) => boolean

async function removeFrom(folder: string, isDue: IsDue, only = /./): Promise<void> {
  for (const name of (await namesIn(folder)).filter((each) => only.test(each))) {
    const stats = await statsOf(join(folder, name))
    if (stats && isDue(name, stats)) await rm(join(folder, name), { recursive: true, force: true })
  }
}

const namesIn = async (folder: string): Promise<string[]> => (await readdir(folder).catch(ifMissing)) ?? []
const statsOf = (path: string): Promise<Stats | undefined> => lstat(path).catch(ifMissing)

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error
}
