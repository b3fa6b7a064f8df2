import { MAX_SLICE_BYTES, MIB } from "@crosstalk/protocol"
import { plural } from "../base/strings.ts"
import type { Passage } from "../secrets/scan.ts"
import type { Attachment } from "./attachment.ts"
import { failedFor, git, gitBytes, tooLargeForASlice } from "./git.ts"
import { MAX_UNPACKED_BYTES, newPassages } from "./new-text.ts"
import { DIFF_TREE, parsePatch, pathsIn } from "./patch.ts"
import type { Range, Remotes } from "./remotes.ts"

const WHAT = "the unpushed history"
/** Pushed commits go too, in case their branch is deleted, as long as they cost no more than this. */
const PRECAUTION = { bytes: MIB, commits: 1000 }
/** git neither compares nor holds in memory a file above this size. */
const STREAM_LARGE_FILES = ["-c", `core.bigFileThreshold=${MAX_UNPACKED_BYTES}`]

/** The commits up to `tip` that a colleague may be unable to fetch, exactly, as a bundle. Undefined if there are none. */
export async function commitsAttachment(
  remotes: Remotes,
  tip: string,
  start?: string,
): Promise<Attachment | undefined> {
  const { root } = remotes
  const unpushed = start ? await rangeFrom(root, start, tip) : await remotes.unpushed(tip)
  // First, since it refuses what is too large sooner than packing would.
  const { files, passages } =
    unpushed.commits.length > 0
      ? await contentOf(root, unpushed.commits, await remotes.pushedNear([tip]))
      : { files: [], passages: [] }
  const bundle = start ? await bundleOf(root, tip, unpushed) : await safestBundle(remotes, tip, unpushed)
  if (bundle.count === 0) return undefined
  const label = bundle.count > unpushed.commits.length ? "unmerged" : "unpushed"
  const summary = plural(bundle.count, "commit")
  return { kind: "commits", label: `${label} commits, as a git bundle`, summary, data: bundle.data, files, passages }
}

/** What the secret scan would judge of one commit, if only its parents were pushed. */
export async function commitPassages(root: string, commit: string): Promise<Passage[]> {
  const [id = "", ...parents] = (await git(root, ["rev-list", "--parents", "--max-count=1", commit, "--"])).split(" ")
  return (await contentOf(root, [id], parents)).passages
}

async function rangeFrom(root: string, start: string, tip: string): Promise<Range> {
  return { commits: (await git(root, ["rev-list", tip, `^${start}`, "--"])).match(/\w+/g) ?? [], edge: [start] }
}

/** Commit by commit: one can add a secret that the next removes, and the bundle has both. */
async function contentOf(
  root: string,
  commits: string[],
  pushed: string[],
): Promise<{ files: string[]; passages: Passage[] }> {
  const options = { input: `${commits.join("\n")}\n`, limit: { what: WHAT, bytes: MAX_UNPACKED_BYTES } }
  const [patch, messages] = await Promise.all([
    // With -c, a merge shows only what neither side had.
    gitBytes(root, [...STREAM_LARGE_FILES, ...DIFF_TREE, "--stdin", "--root", "--no-commit-id", "-c", "-D"], options),
    git(root, ["rev-list", "--no-walk", "--format=%B", "--stdin"], options),
  ])
  const files = parsePatch(patch)
  const passages = await newPassages(files, {
    git: (args, more) => gitBytes(root, args, more),
    pushed,
    ofCommits: true,
  })
  return { files: pathsIn(files), passages: [...passages, { name: "the unpushed commits' messages", text: messages }] }
}

interface Bundle {
  count: number
  data: Buffer
}

/** Of the bundles within the size limit, the one that needs the fewest commits on the receiver's side. */
async function safestBundle(remotes: Remotes, tip: string, unpushed: Range): Promise<Bundle> {
  const { root } = remotes
  const unlessTooLarge = (error: unknown): undefined => {
    if (!failedFor("too_large", error)) throw error
  }
  const unmerged = await remotes.unmerged(tip)
  if (unmerged?.commits.join() === unpushed.commits.join()) return bundleOf(root, tip, unmerged)
  if (unmerged && unmerged.commits.length <= PRECAUTION.commits) {
    const bundle = await bundleOf(root, tip, unmerged, PRECAUTION.bytes).catch(unlessTooLarge)
    if (bundle) return bundle
  }
  const bundle = await bundleOf(root, tip, await remotes.unfetchable(tip)).catch(unlessTooLarge)
  return bundle ?? bundleOf(root, tip, await remotes.unfetchable(tip, true))
}

/** `git bundle create` takes only a commit that a ref names, so the header of gitformat-bundle(5) is written here. */
async function bundleOf(root: string, tip: string, { commits, edge }: Range, bytes = MAX_SLICE_BYTES): Promise<Bundle> {
  if (commits.length === 0) return { count: 0, data: Buffer.alloc(0) }
  const version = tip.length === 40 ? "# v2 git bundle" : "# v3 git bundle\n@object-format=sha256"
  const header = [version, ...edge.map((commit) => `-${commit} `), `${tip} HEAD`, "\n"].join("\n")
  // With a bitmap git would leave out all that the edge's history holds, which a shallow receiver lacks.
  const packing = [
    "pack-objects",
    "--quiet",
    "--stdout",
    "--revs",
    "--thin",
    "--delta-base-offset",
    "--no-use-bitmap-index",
  ]
  const input = [tip, ...edge.map((commit) => `^${commit}`), ""].join("\n")
  const pack = await gitBytes(root, [...STREAM_LARGE_FILES, ...packing], { input, limit: { what: WHAT, bytes } })
  if (header.length + pack.length > MAX_SLICE_BYTES) throw tooLargeForASlice(WHAT)
  return { count: commits.length, data: Buffer.concat([Buffer.from(header), pack]) }
}
