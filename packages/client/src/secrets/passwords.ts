/** Secrets with no shape of their own, known by where they stand. Every repeat is bounded, so the scan is linear. */
import { unescape as percentDecoded } from "node:querystring"
import { commandCandidates } from "./commands.ts"
import type { FileKind } from "./files.ts"
import type { Candidate, Hit } from "./hit.ts"
import { decodedText, isPlaceholder, isRandom } from "./values.ts"

const NAME_END = /pass(?:word|wd|phrase)?|pwd|secret|token|key(?:[_-](?:base|data))?|auth|credentials?|_pat/
/** `name = value`, in any language's spelling. */
const ASSIGNMENT =
  /(?:\\?["'`]\]?|\*\*)?(?:: ?&?str(?:ing)?| string)?(?<sign>[ \t]{0,40}(?:[:?]=|=>|[:=>])(?:\*\*)?[ \t]{0,40})/
/** The value in a field of its own, as in a container's `env` or an XML setting. */
const FIELD = /(?<field>["']?,?\s{1,40}["']?value["']? ?[:=] ?)/
/** `--name value`, `name is value` and `setenv("name", "value")`. */
const GAP = /(?<gap>(?: is:?)? {1,9}|["'], ?(?=["']))/
const VALUE = /(?<quote>\\?["'`]|[“‘])?(?<value>[^\s"'`”’,;<\\]{6,200})(?<next>[<;,]| =)?/
/** The start of the name is read backwards, and only once a value follows, so that long words cost nothing. */
const NAMED = new RegExp(
  `(?:${NAME_END.source})(?=(?<link>${ASSIGNMENT.source}|${FIELD.source}|${GAP.source})${VALUE.source})` +
    String.raw`(?<=(?<scope>\d{12}:|svg\?)?(?<name>(?:api |secret |access )?[\w.-]{3,60}))`,
  "gi",
)
const IN_URL = /:\/\/(?<user>[^\s:/@]{0,100}):(?<value>[^\s/@"']{6,200})@(?<host>\[::1\]|[\w.-]{0,100})/g
const IN_HEADER =
  /(?:Bearer|Basic|uthorization(?:\\?["']\]?)? ?[:=,]>? ?(?:\\?["'`])?(?:[A-Za-z-]{3,20})?) ?(?<=[ :"'`])(?<value>[\w.~+/-]{12,200}=?=?)/g

const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|^pwd|^_auth|secret|token|(?:api|secret|private|access|account|encryption|signing|master|client|app)[_-]?key(?:[_-](?:base|data))?)$/i
/** Cursors, request ids, public halves and lookup keys, and values that were made unreadable. */
const HARMLESS_NAME = new RegExp(
  `^key$|(?:^|[_.-])(?:${[
    /(?:(?:next)?page|next|prev(?:ious)?|continuation|pagination|sync|delta|resume)[_-]?token$/,
    /(?:[cx]srf|authenticity|cancel(?:lation)?|idempotenc[ey]|client_request|public_key)[_-]?token$/,
    /(?:pub(?:lic)?|publishable|anon|site|host|socket)[_-]?key$/,
    /(?:cache|idempotenc[ey]|partition|sort|row|foreign|object|dedupe?)[_-]?key$/,
    /encrypted|hashed|sealed/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "i",
)
/** A name, a number, a version or a path. */
const REFERENCE = /^(?:[A-Z_]+|[a-z]{1,9}|[\d.]+|[\^~>=]*\d+\.\d.*|[.~]*\/[a-z_.]+(?:\/.*)?)$/
const EXPRESSION = /^[$@!&*]?[a-z_]+(?:\??\.[a-z_]|::|->)|^[\w.$]+[([]/i
/** A short generated password may have few digits, but its capitals and consonants fall as they do in no name. */
const UNLIKE_A_NAME = /[a-z][A-Z]{2}|[A-Z][a-z][A-Z]|\d[a-z]|[b-df-hj-np-tv-xz]{5}/
const TYPE_NAME = /^(?:[A-Z][a-z]+)+$/
const LOCAL_HOST =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|(?:.+\.)?example\.(?:com|org|net)|.+\.(?:localhost|test|example|invalid))\.?$/i

interface Named extends Partial<Record<"sign" | "field" | "gap" | "quote" | "next", string>> {
  name: string
  value: string
}

export function passwordHits(text: string, kind: FileKind): Hit[] {
  return namedCandidates(text, kind)
    .concat(urlCandidates(text), headerCandidates(text), commandCandidates(text))
    .filter(({ value }) => !isPlaceholder(value) && (kind !== "test" || isRandom(decodedText(value) ?? value)))
    .filter(({ value }) => !/^eyJ[\w-]+\.eyJ/.test(value)) // A signed token is judged by its claims, in tokens.ts.
    .map(({ index }) => ({ index, what: "a password or token" }))
}

function namedCandidates(text: string, kind: FileKind): Candidate[] {
  const candidates: Candidate[] = []
  for (const { 0: nameEnd, index, groups = {} } of text.matchAll(NAMED)) {
    const { scope, link = "", quote = "", value: rest = "", sign, field, gap, next } = groups
    const name = (groups.name ?? "").replace(" ", "_")
    // The `:secret:` of an ARN, and the token that a coverage badge shows to everyone.
    if (scope || HARMLESS_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_"))) continue
    // A generated value ends with its alphabet, and a person's password may hold anything.
    const run = /^[\w+/~.-]{16,}=*/.exec(rest)?.[0]
    const value = run && isRandom(run) ? run : rest
    const named = { name, value, sign, field, gap, quote, next }
    if (gap ? isStatedSecret(named) : isAssignedSecret(named, kind))
      candidates.push({ index: index + nameEnd.length + link.length + quote.length, value })
  }
  return candidates
}

/** The weaker the sign that a value is a literal, the more it must look like a secret. */
function isAssignedSecret({ name, value, sign = "", field, quote, next }: Named, kind: FileKind): boolean {
  const decoded = decodedText(value)?.trim()
  if (decoded && isPlaceholder(decoded.replace(/^[\w.@-]*:/, ""))) return false
  // Docker keeps `user:password` under this name.
  if (name === "auth" && decoded) return decoded.includes(":")
  if (!SECRET_NAME.test(name)) return value.length >= 24 && isRandom(value)
  if (isRandom(value) || (decoded && value.endsWith("="))) return true
  if (REFERENCE.test(value) || (!quote && EXPRESSION.test(value))) return false
  if (sign === ": " && !quote && next && TYPE_NAME.test(value)) return false
  if (/[A-Z]{3}$/.test(name) && (field || sign === "=" || sign === ": ")) return true
  if (name.startsWith("--")) return isUnlikeAWord(value)
  if (quote && /^[^\W_]{10,}$/.test(value) && UNLIKE_A_NAME.test(value)) return true
  const twoDigits = quote || field || kind === "settings" ? /\d.*\d/ : /\d[a-z]+\d/i
  return value.length >= 8 && /[a-z]/i.test(value) && twoDigits.test(value)
}

/** In a sentence almost any word can follow "token" or "password". */
function isStatedSecret({ name, value, gap = "" }: Named): boolean {
  if (!SECRET_NAME.test(name)) return false
  if (isRandom(value)) return true
  if (!name.startsWith("--") && !(gap.includes("is") && /pass/i.test(name))) return false
  return !/^[-$]/.test(value) && !REFERENCE.test(value) && !EXPRESSION.test(value) && isUnlikeAWord(value)
}

function urlCandidates(text: string): Candidate[] {
  return [...text.matchAll(IN_URL)].flatMap(({ index, groups: { user = "", value = "", host = "" } = {} }) => {
    const password = percentDecoded(value === "x-oauth-basic" ? user : value)
    return !LOCAL_HOST.test(host) && isUnlikeAWord(password) ? [{ index, value: password }] : []
  })
}

function headerCandidates(text: string): Candidate[] {
  return [...text.matchAll(IN_HEADER)].flatMap(({ 0: header, index, groups: { value = "" } = {} }) => {
    const start = index + header.length - value.length
    const password = decodedText(value)?.match(/^[^:]*:(.+)/)?.[1]
    if (password) return [{ index: start, value: password }]
    const isLiteral = value.length >= 16 && !EXPRESSION.test(value) && /\d.*\d/.test(value) && /[a-z]/i.test(value)
    return isLiteral || isRandom(value) ? [{ index: start, value }] : []
  })
}

function isUnlikeAWord(value: string): boolean {
  return /[a-z]/i.test(value) && /\d|[a-z][A-Z]{2}|\w[!@#$%^&*]/.test(value)
}
