import { chunks } from "@crosstalk/protocol"
import type { FilePair } from "../git/diff-files.ts"
import { gitRecords } from "../git/git.ts"

const LOCKFILE =
  /(^|\/)(.+\.lock(b|file)?|.+[.-]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go(\.work)?\.sum|Package\.resolved)$/
const CHANGELOG = /(^|\/)(change[-_]?log|changes|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$/i
const GENERATED = /(^|\/)(__)?generated(__)?\/|[._](generated|gen|pb|pb2|min)\.\w+$|\.(snap|js\.map|css\.map|g\.dart)$/
const ATTRIBUTES = ["merge", "diff", "filter", "linguist-generated"]
const BUILT_IN_MERGES = ["unspecified", "set", "unset", "text", "binary"]

/** What a file's name, and git's settings for it, say. */
export interface Traits {
  /** It is new, and git would ignore it unless forced. */
  ignored: boolean
  binary: boolean
  filtered: boolean
  /** A lockfile, a changelog, a generated file, or one with a merge driver. */
  routine: boolean
}

export async function traitsOf(root: string, files: FilePair[]): Promise<(path: string) => Traits> {
  const ask = async (args: string[], some: FilePair[]): Promise<string[]> => {
    // With no "./", check-ignore would take a name that starts with a colon for a pattern.
    const input = some.map(({ path }) => `./${path}\0`).join("")
    return input ? gitRecords(root, [...args, "-z", "--stdin"], { input, offline: true, mayFindNothing: true }) : []
  }
  const added = files.filter(({ before }) => !before)
  const attributes = await ask(["check-attr", ...ATTRIBUTES], files)
  const ignored = await ask(["check-ignore", "--no-index"], added)
  const values = new Map(chunks(attributes, 3).map(([path, name, value]) => [`${name} ${path}`, value]))
  return (path) => {
    const [merge = "", diff, filter, generated] = ATTRIBUTES.map((name) => values.get(`${name} ./${path}`))
    const binary = merge === "unset" || merge === "binary"
    const marked = generated === "set" || generated === "true" || (diff === "unset" && !binary)
    return {
      ignored: ignored.includes(`./${path}`),
      binary,
      filtered: filter !== "unspecified" && filter !== "unset",
      routine:
        marked || !BUILT_IN_MERGES.includes(merge) || [LOCKFILE, CHANGELOG, GENERATED].some((kind) => kind.test(path)),
    }
  }
}
