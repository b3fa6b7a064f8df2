import { posix } from "node:path"
import { commitOf, emptyTree, git } from "./git.ts"

const FOLDERS =
  /\.(claude|codex|agents|opencode|gemini)|\.github\/(copilot|hooks|extensions|agents|skills|instructions)/
const FILES =
  /\.mcp\.json|(CLAUDE|AGENTS|GEMINI)(\.local|\.override)?\.md|opencode\.jsonc?|\.github\/(copilot-instructions\.md|mcp\.json)/
/** What one of the hosts obeys or runs as soon as it is opened in a folder. */
const SETTINGS = new RegExp(`(^|/)((${FOLDERS.source})(/|$)|(${FILES.source})$)`, "i")

/** How the settings in `trees` differ from the receiver's HEAD. Not from the base: the sender chose that too. */
export async function settingsChange(root: string, trees: string[]): Promise<string> {
  const own = (await commitOf(root, "HEAD")) ?? (await emptyTree(root))
  const patches = new Set<string>()
  for (const tree of trees) {
    const paths = new Set([...(await settingsIn(root, own)), ...(await settingsIn(root, tree))])
    const diff = ["--literal-pathspecs", "diff-tree", "-r", "-p", "--text", "--no-renames", own, tree, "--", ...paths]
    if (paths.size > 0) patches.add(await git(root, diff))
  }
  return [...patches].filter(Boolean).join("\n")
}

/** With whatever they lead to through symbolic links. */
async function settingsIn(root: string, tree: string): Promise<Set<string>> {
  const listing = await git(root, ["ls-tree", "-r", "-z", tree])
  const entries = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)].map(([, mode, blob = "", path = ""]) => ({
    mode,
    blob,
    path,
  }))
  const paths = new Set(entries.map(({ path }) => path).filter((path) => SETTINGS.test(path)))
  const links = entries.filter(({ mode }) => mode === "120000")
  for (const path of paths) {
    for (const link of links.filter((each) => isWithin(each.path, path) || isWithin(path, each.path))) {
      links.splice(links.indexOf(link), 1)
      const target = await git(root, ["cat-file", "blob", link.blob])
      const reached = posix.join(posix.dirname(link.path), target).replace(/\/$/, "")
      paths.add(link.path)
      if (!isWithin(reached, "..") && !posix.isAbsolute(target)) paths.add(reached)
    }
  }
  return paths
}

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`)
}
