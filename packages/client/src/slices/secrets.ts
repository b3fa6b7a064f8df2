import { lintSource } from "@secretlint/core"
import { secretLintProfiler } from "@secretlint/profiler"
import { rules } from "@secretlint/secretlint-rule-preset-recommend"
import { type Hit, isCredentialFile, ownHits } from "./secret-shapes.ts"

/** Text that is about to leave the machine. */
export interface Passage {
  name: string
  /** Set if it is a file's content, whose name may give it away. */
  path?: string
  text: string
  /** The number of each line, where they do not simply count from 1. */
  lineNumbers?: number[]
}

const MAX_FINDINGS = 5

// Its profiler keeps every mark for the life of the process, and searches them all for each new one.
secretLintProfiler.mark = (): void => {}

/** A comment must not turn the scan off, and one rule of our own covers passwords in URLs of every scheme. */
const LINT_RULES = rules.filter(({ meta }) => !/(filter-comments|basicauth|connection-string)$/.test(meta.id))

/** Says where each likely secret is, and never what it is. */
export async function findSecrets(passages: Passage[]): Promise<string[]> {
  const findings = new Map<string, string>()
  for (const { name, path, text, lineNumbers } of passages) {
    if (path && isCredentialFile(path)) findings.set(name, `${name} is a credential file`)
    // With its NULs gone, UTF-16 reads like any other text.
    const content = text.replaceAll("\0", "")
    for (const { index, what } of [...ownHits(content, path), ...(await lintedHits(content))].slice(0, MAX_FINDINGS)) {
      const line = content.slice(0, index).split("\n").length
      const place = `${name}, line ${lineNumbers?.[line - 1] ?? line}`
      findings.set(place, findings.get(place) ?? `${place} (${what})`)
    }
    if (findings.size > MAX_FINDINGS) return [...[...findings.values()].slice(0, MAX_FINDINGS), "and more"]
  }
  return [...findings.values()]
}

/** Takes the rules' reports directly: secretlint's own handling of them takes time by the square of their number. */
async function lintedHits(content: string): Promise<Hit[]> {
  const hits: Hit[] = []
  const reporting = LINT_RULES.map((rule) => {
    const what = `a credential: ${rule.meta.id.replace(/.*-rule-/, "")}`
    const create: typeof rule.create = (context, options) =>
      rule.create({ ...context, report: ({ range: [index] }) => void hits.push({ index, what }) }, options)
    return { id: rule.meta.id, rule: { ...rule, create } }
  })
  await lintSource({
    // The Google rule looks only at files that are named as JSON; our own rule finds a private key in one.
    source: { content, filePath: "outgoing.txt", contentType: "text" },
    options: { config: { rules: reporting }, noPhysicFilePath: true },
  })
  return hits
}
