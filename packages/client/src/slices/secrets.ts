import { lintSource } from "@secretlint/core"
import { secretLintProfiler } from "@secretlint/profiler"
import { rules } from "@secretlint/secretlint-rule-preset-recommend"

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

/** Less the rule by which a comment in the scanned text turns the scan off. */
const LINT_CONFIG = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => ({ id: rule.meta.id, rule })),
}

const CREDENTIAL_FILE =
  /(^|\/)(\.env(\.[^/]+)?|[^/]+\.(env|p12|pfx|jks|keystore|ppk|key|tfstate)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|\.pypirc|\.?credentials\.json|kubeconfig|\.aws\/credentials|\.docker\/config\.json|\.kube\/config)$/i
const TEMPLATE_FILE = /[._-](example|sample|template|dist|defaults)(\.env)?$|(^|\/)(example|sample)\.env$/i

const SECRET_NAME = "(?:password|passwd|secret|token|api[_-]?key|(?:secret|private|access)[_-]?key)"
const STAND_IN = /^[$<{%[(*]|example|sample|dummy|fake|change.?me|replace|placeholder|your|xxx|\.\.\.|^test/i
const ONLY_WORDS = /^\D*(secret|passw|token|here|test)\D*$/i
const isPlaceholder = (value: string): boolean => STAND_IN.test(value) || ONLY_WORDS.test(value)

/** What secretlint misses. A pattern's first group, where it has one, is the value. */
const OWN_RULES: { what: string; pattern: RegExp; isReal?(value: string): boolean }[] = [
  {
    what: "a private key",
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\[nr]|[\s"'+-]|\w[\w-]{2,20}: .{0,80}){1,80}?[A-Za-z0-9+/]{40}/g,
  },
  {
    what: "a private key",
    pattern: /"kty"[^{}]{0,2000}?"[dk]"\s{0,9}:\s{0,9}"[\w-]{22}|"[dk]"\s{0,9}:\s{0,9}"[\w-]{22}[^{}]{0,4000}?"kty"/g,
  },
  { what: "an invitation link", pattern: /\/join#1[0-9a-f]{32}/g },
  {
    what: "a password or token",
    pattern: new RegExp(
      String.raw`(?:${SECRET_NAME.toUpperCase()}|_PASS|_authToken)(?:=|: )["']?([^\s"'${"`"},;]{6,200})`,
      "g",
    ),
    // A name, a path, a number or a call is a reference to a secret, or no secret at all.
    isReal: (value) => !isPlaceholder(value) && !/^([A-Z_]+|[\d.]+|[a-z]{1,9}|[./~].*|[a-z_]\w*[.([].*)$/.test(value),
  },
  {
    what: "a password or token",
    pattern: new RegExp(String.raw`${SECRET_NAME}["']?[ ]{0,9}[:=][ ]{0,9}["']([^\s"']{10,200})["']`, "gi"),
    isReal: (value) =>
      !isPlaceholder(value) &&
      /\d.*\d/.test(value) &&
      /[a-z]/i.test(value) &&
      !/^[\^~>=<]*\d+\.\d|:\/\/|^[./]/.test(value),
  },
]

/** Says where each likely secret is, and never what it is. */
export async function findSecrets(passages: Passage[]): Promise<string[]> {
  const findings = new Map<string, string>()
  for (const { name, path, text, lineNumbers } of passages) {
    const isTemplate = TEMPLATE_FILE.test(path ?? "")
    if (path && CREDENTIAL_FILE.test(path) && !isTemplate) findings.set(name, `${name} is a credential file`)
    // With its NULs gone, UTF-16 reads like any other text.
    const content = text.replaceAll("\0", "")
    for (const { index, what } of (await hitsIn(content, isTemplate)).slice(0, MAX_FINDINGS)) {
      const line = content.slice(0, index).split("\n").length
      const place = `${name}, line ${lineNumbers?.[line - 1] ?? line}`
      findings.set(place, findings.get(place) ?? `${place} (${what})`)
    }
    if (findings.size > MAX_FINDINGS) return [...[...findings.values()].slice(0, MAX_FINDINGS), "and more"]
  }
  return [...findings.values()]
}

/** A template is full of made-up passwords, so only what is unmistakable counts there. */
async function hitsIn(content: string, isTemplate: boolean): Promise<{ index: number; what: string }[]> {
  const { messages } = await lintSource({
    // The Google rule looks only at files that are named as JSON; a private key in one is caught below.
    source: { content, filePath: "outgoing.txt", contentType: "text" },
    options: { config: LINT_CONFIG, noPhysicFilePath: true },
  })
  const linted = messages.map(({ range, ruleId }) => ({
    index: range[0],
    what: `a credential: ${ruleId.replace(/.*-rule-/, "")}`,
  }))
  const matched = OWN_RULES.filter(({ isReal }) => !(isTemplate && isReal)).flatMap(({ what, pattern, isReal }) =>
    [...content.matchAll(pattern)]
      .filter(([, value = ""]) => isReal?.(value) ?? true)
      .map(({ index }) => ({ index, what })),
  )
  return [...matched, ...linted]
}
