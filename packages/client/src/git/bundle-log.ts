import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { MIB } from "@crosstalk/protocol"
import { git, gitBytes } from "./git.ts"

/** The bundle is a peer's, and may unpack to any size. */
const LIMITS = { seconds: 10, limit: { what: "the commits' messages", bytes: 4 * MIB } }
/** git stops at a larger one. A pack has its commits first, so they have been written by then. */
const MAX_OBJECT_BYTES = 64 * MIB
const STREAM_LARGE_FILES = ["-c", `core.bigFileThreshold=${MIB}`]

export interface BundledCommit {
  id: string
  author: string
  message: string
}

/** The commits in a bundle, from its tip down. It needs no clone, since a commit is never stored as a change to one outside. */
export async function bundleLog(bundle: Buffer): Promise<BundledCommit[]> {
  const packAt = bundle.indexOf("\n\n") + 2
  const tip = /^[0-9a-f]{40,64}(?= )/m.exec(bundle.toString("latin1", 0, packAt))?.[0] ?? ""
  const scratch = await mkdtemp(join(tmpdir(), "crosstalk-"))
  try {
    await git(scratch, ["init", "--bare", "--template=", ...(tip.length === 64 ? ["--object-format=sha256"] : [])])
    const options = { ...LIMITS, env: { GIT_DIR: scratch, GIT_ALLOC_LIMIT: String(MAX_OBJECT_BYTES) } }
    // It fails on the files that are changes to the receiver's own. With -r it has written the rest by then.
    await gitBytes(scratch, [...STREAM_LARGE_FILES, "unpack-objects", "-q", "-r"], {
      ...options,
      input: bundle.subarray(packAt),
    }).catch(() => {})
    const objects = await git(scratch, ["cat-file", "--batch-all-objects", "--batch-check"], options)
    const input = (objects.match(/^\w+(?= commit )/gm) ?? []).map((id) => `${id}\n`).join("")
    return fromTip(tip, objectsIn(await gitBytes(scratch, ["cat-file", "--batch"], { ...options, input })))
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

function objectsIn(batch: Buffer): Map<string, string> {
  const objects = new Map<string, string>()
  for (let at = 0; at < batch.length; ) {
    const start = batch.indexOf("\n", at) + 1
    const [id = "", , size] = batch.toString("latin1", at, start).split(" ")
    objects.set(id, batch.toString("utf8", start, start + Number(size)))
    at = start + Number(size) + 1
  }
  return objects
}

function fromTip(tip: string, objects: Map<string, string>): BundledCommit[] {
  const commits: BundledCommit[] = []
  // A set's loop also visits what is added during it.
  const reached = new Set([tip])
  for (const id of reached) {
    const [header, ...paragraphs] = objects.get(id)?.split("\n\n") ?? []
    if (!header) continue
    commits.push({ id, author: /^author (.*?) </m.exec(header)?.[1] ?? "", message: paragraphs.join("\n\n").trim() })
    for (const parent of header.match(/(?<=^parent )\w+/gm) ?? []) reached.add(parent)
  }
  return commits
}
