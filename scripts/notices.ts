import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Metafile } from "esbuild"

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third[-_]party)/i
const RULE = "=".repeat(80)

interface Manifest {
  name: string
  version: string
  license?: string
  author?: string | { name: string }
}

/** The folders of the packages that have code in these builds. */
export function bundledPackages(...builds: Metafile[]): string[] {
  return builds
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? [])
}

/** The licence of each package, in its own words. */
export function notices(packageFolders: string[]): string {
  const sections = new Set([...new Set(packageFolders)].map(noticeOf))
  return ["crosstalk includes the following packages.\n", ...[...sections].sort()].join("\n")
}

function noticeOf(folder: string): string {
  const { name, version, license, author }: Manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim())
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} states no licence, so it cannot be shipped.`)
    const by = typeof author === "object" ? author.name : author
    texts.push(`The package has no licence file. Its manifest states ${license}${by ? `, and the author ${by}` : ""}.`)
  }
  return `${RULE}\n${name} ${version}${license ? ` (${license})` : ""}\n${RULE}\n\n${texts.join("\n\n")}\n`
}
