/** What secretlint misses. Over a whole text, each repeat is bounded and matches in one way only, so the scan is linear. */

export interface Hit {
  index: number
  what: string
}

const CREDENTIAL_FILE =
  /(^|\/)(\.env(\.[^/]+)?|[^/]+\.(env|p12|pfx|jks|keystore|ppk|key|tfstate)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|\.pypirc|\.?credentials\.json|kubeconfig|\.aws\/credentials|\.docker\/config\.json|\.kube\/config)$/i
const TEMPLATE_FILE = /[._-](example|sample|template|dist|defaults)(\.env)?$|(^|\/)(example|sample)\.env$/i
/** Where a value without quotes is a literal, and not a variable. */
const SETTINGS_FILE = /(\.(ya?ml|ini|cfg|conf|cnf|properties)|rc)$/i

const UNMISTAKABLE: [what: string, pattern: RegExp][] = [
  [
    "a private key",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\[nr]|[\s"'+-]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}(?=[\n\\])){1,80}?[A-Za-z0-9+/]{40}/g,
  ],
  ["a private key", /"[dk]"\s{0,9}:\s{0,9}"[\w-]{22}(?:(?<="kty"[^{}]{0,2000})|[^{}]{0,4000}?"kty")/g],
  ["a private key", /AGE-SECRET-KEY-1[A-Z0-9]{58}/g],
  ["an invitation link", /\/join#1[0-9a-f]{32}/g],
  ["an AWS key", /\bA[KS]IA(?![A-Z0-9]{9}EXAMPLE)[A-Z2-7]{16}\b/g],
  ["a token", /\b(?:[sr]k_live_\w{24}|glpat-[\w-]{20}|AIza[\w-]{35}|hf_[A-Za-z]{34}\b|pypi-AgE[\w-]{50})(?<![xX]{4})/g],
]

const SECRET_NAME =
  "(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|\\b_auth|secret|(?<!svg\\?)token|(?:api|secret|private|access|account|encryption|signing|master|client|app)[_-]?key(?:[_-](?:base|data))?)"
const ASSIGNED = new RegExp(
  String.raw`(?<name>${SECRET_NAME})(?:\\?["'])?(?:: ?str(?:ing)?)?(?<sign> {0,9}(?::=|=>|[:=>]) {0,9})(?<quote>\\?["'])?(?<value>[^\s"'${"`"},;<\\]{6,200})`,
  "gi",
)
const IN_URL = /:\/\/[^\s:/@]{0,100}:(?<value>[^\s/@"']{6,200})@/g
const IN_HEADER = /\b(?:Bearer|Basic) (?<value>[\w.~+/-]{16,200})/g
const JWT = /\beyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.(?<value>[\w-]{20,200})/g

const STAND_IN =
  /^(?:[<{%[(*#]|\$[{(]|\$[A-Z_\d]+$|test)|example|sample|dummy|fake|change.?me|replace|placeholder|your|xxx|\.\.\./i
const ONLY_WORDS = /^\D*(secret|passw|token|here|test)\D*$|^(secret|password)\d+$/i
/** A name, a number, a version, a path or a URL. */
const REFERENCE = /^(?:[A-Z_]+|[a-z]{1,9}|[\d.]+|[\^~>=]*\d+\.\d.*|[.~]*\/[a-z_.]+(?:\/.*)?|\w+:\/\/.*)$/
const EXPRESSION = /^[$@!&]?[a-z_]+(?:\??\.[a-z_]|::|->)|^[\w.]+[([]/i

export function isCredentialFile(path: string): boolean {
  return CREDENTIAL_FILE.test(path) && !TEMPLATE_FILE.test(path)
}

export function ownHits(text: string, path = ""): Hit[] {
  const certain = UNMISTAKABLE.flatMap(([what, pattern]) =>
    Array.from(text.matchAll(pattern), ({ index }) => ({ index, what })),
  )
  // A template is full of made-up passwords.
  if (TEMPLATE_FILE.test(path)) return certain
  const likely = [ASSIGNED, IN_URL, IN_HEADER, JWT]
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(({ groups = {} }) => isReal(groups, SETTINGS_FILE.test(path)))
  return [...certain, ...likely.map(({ index }) => ({ index, what: "a password or token" }))]
}

/** The less its place says that a value is a literal, the more it must look like a secret. */
function isReal(
  { name, sign = "", quote, value = "" }: Record<string, string | undefined>,
  inSettings: boolean,
): boolean {
  if ([STAND_IN, ONLY_WORDS, REFERENCE].some((pattern) => pattern.test(value))) return false
  if (name && !quote && EXPRESSION.test(value)) return false
  if (name && name === name.toUpperCase() && /^(=|: )$/.test(sign)) return true
  if (!name) return /[a-z]/i.test(value) && /\d|[a-z][A-Z]{2}/.test(value)
  return value.length >= 8 && /[a-z]/i.test(value) && (quote || inSettings ? /\d.*\d/ : /\d[a-z]+\d/i).test(value)
}
