import { lintSource } from "@secretlint/core"
import { secretLintProfiler } from "@secretlint/profiler"
import { rules } from "@secretlint/secretlint-rule-preset-recommend"
import type { Hit } from "./hit.ts"
import { isCredentialFile, ownHits } from "./shapes.ts"
import { isMadeUpToken, isPlaceholder } from "./values.ts"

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
const MAX_JUDGED_CHARS = 200

// Its profiler keeps every mark for the life of the process, and searches them all for each new one.
secretLintProfiler.mark = (): void => {}

/** A comment must not turn the scan off, and one rule of our own covers passwords in URLs of every scheme. */
const LINT_RULES = rules
  .filter(({ meta }) => !/(filter-comments|basicauth|connection-string)$/.test(meta.id))
  .map((rule) => ({ rule, name: rule.meta.id.replace(/.*-rule-/, "") }))

/** What a text must hold for a rule to match. A rule that is not listed always runs. */
const LINT_CUES: Record<string, RegExp> = {
  "1password": /ops_ey/,
  anthropic: /sk-ant-/,
  aws: /secret_?access_?key/i,
  gcp: /PRIVATE KEY/,
  github: /gh[oprsu]_|github_pat_/,
  linear: /lin_api_/,
  npm: /npm_\w{36}|_authToken=|x-oauth-basic/,
  openai: /T3BlbkFJ/,
  privatekey: /PRIVATE KEY/,
  sendgrid: /SG\.[\w.-]{66}(?!\w)/,
  shopify: /shp(?:at|ca|pa|ss)_/,
  slack: /xox[abopr]-|xapp-|hooks\.slack\.com/i,
}

/** Says where each likely secret is, and never what it is. */
export async function findSecrets(passages: Passage[]): Promise<string[]> {
  const findings = new Map<string, string>()
  for (const { name, path, text, lineNumbers } of passages) {
    if (path && isCredentialFile(path)) findings.set(name, `${name} is a credential file`)
    // With its NULs gone, UTF-16 reads like any other text.
    const content = text.replaceAll("\0", "")
    for (const { line, what } of byLine(content, ownHits(content, path).concat(await lintedHits(content)))) {
      const place = `${name}, line ${lineNumbers?.[line - 1] ?? line}`
      findings.set(place, findings.get(place) ?? `${place} (${what})`)
      if (findings.size > MAX_FINDINGS) break
    }
    if (findings.size > MAX_FINDINGS) return [...[...findings.values()].slice(0, MAX_FINDINGS), "and more"]
  }
  return [...findings.values()]
}

/** The first hit of each line, in one pass over the text. */
function* byLine(content: string, hits: Hit[]): Generator<{ line: number; what: string }> {
  let [line, nextLineStart] = [0, 0]
  for (const { index, what } of hits.toSorted((a, b) => a.index - b.index)) {
    if (index < nextLineStart) continue
    for (; nextLineStart <= index; line++) nextLineStart = content.indexOf("\n", nextLineStart) + 1 || Infinity
    yield { line, what }
  }
}

/** Takes the rules' reports directly: secretlint's own handling of them takes time by the square of their number. */
async function lintedHits(content: string): Promise<Hit[]> {
  const hits: Hit[] = []
  const reporting = LINT_RULES.filter(({ name }) => LINT_CUES[name]?.test(content) ?? true).map(({ rule, name }) => {
    const report = ({ range: [index, end] }: { range: readonly [number, number] }): void => {
      const value = content.slice(index, Math.min(end, index + MAX_JUDGED_CHARS)).replace(/^_authToken=["']?/, "")
      if (name === "privatekey" || !(isMadeUpToken(value) || isPlaceholder(value)))
        hits.push({ index, what: `a credential: ${name}` })
    }
    const create: typeof rule.create = (context, options) => rule.create({ ...context, report }, options)
    return { id: rule.meta.id, rule: { ...rule, create } }
  })
  if (reporting.length === 0) return hits
  await lintSource({
    // The Google rule looks only at files that are named as JSON; our own rule finds a private key in one.
    source: { content, filePath: "outgoing.txt", contentType: "text" },
    options: { config: { rules: reporting }, noPhysicFilePath: true },
  })
  return hits
}
