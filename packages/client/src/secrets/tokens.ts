/** Secrets that show what they are, wherever they stand. Every repeat is bounded, so the scan is linear. */
import type { FileKind } from "./files.ts"
import type { Hit } from "./hit.ts"
import { isMadeUpToken } from "./values.ts"

/** Providers lengthen their tokens, so a shape asks for a least length, and an exact one only after a weak prefix. */
const TOKENS: [provider: string, shape: RegExp][] = [
  ["1Password", /ops_eyJ[\w+/]{80}|A3-[A-Z\d]{6}-[A-Z\d-]{11,12}(?:-[A-Z\d]{5}){3}/],
  ["Airtable", /pat[^\W_]{14}\.[\da-f]{64}/],
  ["Alibaba Cloud", /LTAI[^\W_]{20}(?![^\W_]|[+/])/],
  ["Anthropic", /sk-ant-[a-z]{2,8}\d\d-[\w-]{32}/],
  ["Artifactory", /AKCp[^\W_]{69}|cmVmdGtu[^\W_]{48}/],
  ["Atlassian", /AT[AC]TT3[\w=-]{60}|ATBB[^\W_]{32}(?![^\W_]|[+/])/],
  ["AWS", /A[KS]IA[A-Z2-7]{16}(?![^\W_])|ABSKQmVk[\w+/]{60}|bedrock-api-key-[\w+/]{60}/],
  ["Azure", /[\w~.-]{0,3}\dQ~[\w~.-]{31}|[^\W_]{52}JQQJ9[^\W_]{23}/],
  ["Brevo", /x(?:key|smtp)sib-[\da-f]{64}/],
  ["Buildkite", /bk[a-z]{2,3}_[\w.-]{40}/],
  ["CircleCI", /CCI(?:PAT|PRJ)_\w{40}/],
  ["Cloudflare", /cf(?:k|ut|at)_[^\W_]{40}|v1\.0-[\da-f]{24}-[\da-f]{100}/],
  ["crates.io", /cio(?=[a-z]{0,31}[A-Z\d])(?=[a-zA-Z]{0,31}\d)[^\W_]{32}(?![^\W_]|[+/])/],
  ["Databricks", /d(?:api|ose)[\da-f]{32}/],
  ["DigitalOcean", /do[opr]_v1_[\da-f]{40}/],
  ["Discord", /[MNO][DTjz][\w-]{22,26}\.[\w-]{6}\.[\w-]{27}/],
  ["Docker", /dckr_[op]at_[\w-]{24}/],
  ["Doppler", /dp\.(?:pt|st|sa|ct|scim|audit)\.(?:[\w-]{1,40}\.)?[^\W_]{40}/],
  ["Dropbox", /sl\.(?:u\.)?[\w-]{120}/],
  ["Dynatrace", /dt0[cs]\d\d\.[^\W_]{8,24}\.[^\W_]{64}/],
  ["Figma", /fig[dur]_[\w-]{38}/],
  ["Fly.io", /fo1_[\w-]{40}|fm[12][ar]?_[\w+/]{80}/],
  ["GitHub", /gh[oprsu]_[^\W_]{30}|ghs_\d{1,12}_eyJ[\w-]{16}|github_pat_\w{50}/],
  ["GitLab", /gl(?:pat|dt|rtr?|cbt|ptt|ft|ffct|imt|agent|oas|soat)-[\w-]{20}|GR1348941[\w-]{20}/],
  ["Google", /AIza[\w-]{35}|GOCSPX-[\w-]{24}|ya29\.(?:c\.)?[\w-]{40}|1\/\/0[\w-]{40}/],
  ["Grafana", /glsa_\w{40}|glc_[\w+/]{40}|eyJrIjoi[^\W_]{60}/],
  ["Groq", /gsk_[^\W_]{48}/],
  ["Heroku", /HRKU-[\w-]{36}/],
  ["HubSpot", /pat-(?:na|eu|ap)\d-[\da-f-]{36}/],
  ["Hugging Face", /(?:hf|api_org)_[^\W_]{34}(?![^\W_])/],
  ["LangSmith", /lsv2_(?:pt|sk)_[\da-f]{32}/],
  ["Linear", /lin_(?:api|oauth)_[^\W_]{32}/],
  ["Mailchimp", /[\da-f]{32}-us\d\d?(?![^\W_])/],
  ["Mailgun", /key-[\da-f]{32}(?![^\W_])(?<!-key-.{32})|[\da-f]{32}-[\da-f]{8}-[\da-f]{8}(?![^\W_])/],
  ["Mapbox", /sk\.eyJ[\w-]{30}/],
  ["Meta", /EAA(?![^\W_]{0,90}AAAA)[^\W_]{100}(?=[^\W_]{0,400}(?![^\W_]|[+/]))/],
  ["Neon", /napi_[a-z\d]{60}|npg_(?=[a-zA-Z]{0,11}\d|\w{0,10}[a-z][A-Z])[^\W_]{12}(?![^\W_])/],
  ["Netlify", /nf[bcopu]_[^\W_]{36}/],
  ["New Relic", /NR(?:AK|II|IQ|AA)-[\w-]{27}|[\da-z]{32}(?:FFFF|[\da-f]{4})NRAL/],
  ["Notion", /ntn_[^\W_]{40}|secret_[^\W_]{43}(?![^\W_])/],
  ["npm", /npm_[^\W_]{36}/],
  ["NuGet", /oy2[a-z\d]{43}(?![^\W_])/],
  ["NVIDIA", /nvapi-[\w-]{60}/],
  ["OpenAI", /sk-(?:proj|svcacct|admin|None)-[\w-]{40}/],
  ["OpenRouter", /sk-or-v1-[^\W_]{32}/],
  ["OpenShift", /sha256~[\w-]{43}/],
  ["Perplexity", /pplx-[^\W_]{40}/],
  ["Pinecone", /pcsk_\w{50}/],
  ["PlanetScale", /pscale_(?:tkn|pw|oauth)_[\w.-]{32}/],
  ["PostHog", /ph[xs]_[^\W_]{40}/],
  ["Postman", /PMAK-[\da-f-]{59}/],
  ["Pulumi", /pul-[\da-f]{40}/],
  ["PyPI", /pypi-AgE[\w-]{50}/],
  ["Render", /rnd_[^\W_]{28}(?![^\W_])/],
  ["Replicate", /r8_[^\W_]{37}(?![^\W_])/],
  ["Resend", /re_[^\W_]{8}_(?![a-z]{24})[^\W_]{24}(?![^\W_])/],
  ["RubyGems", /rubygems_[\da-f]{48}/],
  ["SendGrid", /SG\.[\w-]{22}\.[\w-]{43}/],
  ["Sentry", /sntry[sua]_[\w+/]{60}/],
  ["Shopify", /shp(?:at|ca|pa|ss)_[^\W_]{32}/],
  ["Slack", /(?:xox[abeoprsc]|xapp)-\d[\w-]{23,80}|xoxd-[\w%+/]{40}/],
  ["SonarQube", /sq[apu]_[\da-f]{40}/],
  ["Sourcegraph", /sgp_\w{40}/],
  ["Square", /sq0(?:atp|csp)-[\w-]{22}|EAAA(?![\w-]{0,56}AAA[AB])[\w-]{60}(?![^\W_]|[+/=])/],
  ["Stripe", /[sr]k_(?:live|test)_[^\W_]{24}|whsec_[\w+/]{24}/],
  ["Supabase", /sb_secret_[\w-]{22}|sbp_(?:oauth_|v0_)?[\da-f]{40}/],
  ["Tailscale", /tskey-[a-z]{3,8}-[\w-]{30}/],
  ["Tavily", /tvly-(?:[a-z]{3,4}-)?[^\W_]{32}/],
  ["Telegram", /(?:bot)?\d{6,12}(?::|%3A)AA[\w-]{32}/],
  ["Terraform", /[^\W_]{14}\.atlasv1\.[\w-]{60}/],
  ["Twilio", /SK[\da-f]{32}(?![^\W_])/],
  [
    "Vault",
    /hv[sbr]\.[\w-]{24}|s\.(?=[a-zA-Z]{0,23}\d)(?!\w{0,16}[a-z]{8})(?=\w{0,21}[A-Z]\d?[A-Z])[^\W_]{24}(?![^\W_]|\()/,
  ],
  ["Vercel", /vc[aikpr]_[^\W_]{24}|vercel_blob_rw_\w{40}/],
  ["X", /A{21}(?=[\w%]{0,70}%3D)[\w%]{80}/],
  ["xAI", /xai-[^\W_]{60}/],
  // OpenAI's older keys, and those of the many services that copy its API.
  ["a model API", /sk-[^\W_]{32}/],
]

/** A token starts a word, or follows an escape that ends in a letter or digit: `\n`, `\u0022`, `%3D`, a colour code. */
const BEFORE_TOKEN = /\b|_|\\(?:[nrt]|u00..|x..)|%[\dA-Fa-f]{2}|\[[\d;]{1,12}m/
/** A cheap length check, so that most words skip the token patterns. */
const LONG_ENOUGH = /(?=\w[\w+/~.%:-]{15})/
/** Matched only to be stepped over, which is faster than trying each shape after each of its slashes. */
const BLOB = /[A-Za-z\d+/]{300}[A-Za-z\d+/]*/
const SHAPES = TOKENS.map(([, { source }]) => source).join("|")
const ANY_TOKEN = new RegExp(`(?:${BEFORE_TOKEN.source})${LONG_ENOUGH.source}(?:(${SHAPES})|${BLOB.source})`, "g")

/** Each has a literal long enough to need no word start. A `value` is checked for being made up. */
const MARKED: [what: string, shape: RegExp][] = [
  [
    "a private key",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\[nr]|[\s"'+-]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}(?=[\n\\])){1,80}?[A-Za-z0-9+/]{40}/g,
  ],
  // Without its header line, as when only the body changes: PKCS #8 for RSA, EC and Ed25519, PKCS #1, SEC 1, OpenSSH.
  [
    "a private key",
    /(?:IBADANBgkqhkiG9w0BAQEFAAS|AgEAMB[AM]GByqGSM49|MC4CAQAwBQYDK2V[uw]|MII...IBAAKCA[QYg]EA|MHcCAQEEI|b3BlbnNzaC1rZXktdjEA)[\w+/]{30}/g,
  ],
  ["a private key", /AGE-SECRET-KEY-1[A-Z0-9]{58}|PuTTY-User-Key-File-\d: \w/g],
  ["a crosstalk bot's token", /crosstalk_bot_eyJ[\w-]{40}/g],
  ["an invitation link", /\/join#1[0-9a-f]{32}/g],
  ["a Slack webhook", /hooks\.slack\.com\\?\/(?:services|workflows|triggers)\\?\/(?<value>[\w\\/]{40,90})/g],
  [
    "a Discord webhook",
    /discord(?:app)?\.com\\?\/api\\?\/(?:v\d\d?\\?\/)?webhooks\\?\/\d{15,22}\\?\/(?<value>[\w-]{60})/g,
  ],
  ["a Teams webhook", /\.webhook\.office\.com\\?\/webhookb2\\?\/(?<value>[\w@\\/-]{120})/g],
  ["an Azure signature", /sig(?<=(?:\b|u0026|%26|_)sig)(?:=|%3D)(?![\da-f]{40})(?<value>[\w%+/-]{43})/g],
]

const JWT = /\.(?<=[\w-]{10}\.)(?<payload>eyJ[\w-]{10,4000})\.(?<value>[\w-]{20})/g
/** The sample that tutorials copy, and Supabase's keys for browsers and for local development. */
const PUBLIC_CLAIMS = /"John Doe"|"role": ?"anon"|"supabase-demo"/
const MAX_TOY_CLAIMS_CHARS = 120
const JWK_SECRET = /"[dk]\\?"\s{0,9}:\s{0,9}\\?"[\w-]{22}/

export function tokenHits(text: string, kind: FileKind): Hit[] {
  const hits: Hit[] = []
  for (const { 0: matched, 1: token = "", index: start } of text.matchAll(ANY_TOKEN)) {
    const index = start + matched.length - token.length
    if (!token || isMadeUpToken(token) || isInsideEncodedData(text, index)) continue
    hits.push({ index, what: `a token for ${providerAt(text, index)}` })
  }
  for (const [what, shape] of MARKED)
    for (const { index, groups } of text.matchAll(shape))
      if (!groups?.value || !isMadeUpToken(groups.value)) hits.push({ index, what })
  for (const { index, groups: { payload = "", value = "" } = {} } of text.matchAll(JWT))
    if (!isMadeUpToken(value) && !areHarmless(Buffer.from(payload, "base64").toString(), kind))
      hits.push({ index, what: "a signed token" })
  for (const { 0: members, index } of text.includes('"kty') ? text.matchAll(/[^{}]+/g) : []) {
    const offset = members.includes('"kty') ? members.search(JWK_SECRET) : -1
    if (offset >= 0) hits.push({ index: index + offset, what: "a private key" })
  }
  return hits
}

/** A test signs a claim or two for itself. A token that a service issued says more, or has time left to run. */
function areHarmless(claims: string, kind: FileKind): boolean {
  if (PUBLIC_CLAIMS.test(claims)) return true
  const expiry = Number(/"exp": ?(\d+)/.exec(claims)?.[1] ?? 0)
  return kind === "test" && claims.length <= MAX_TOY_CLAIMS_CHARS && expiry * 1000 < Date.now()
}

const STICKY_TOKENS = TOKENS.map(([provider, shape]) => ({ provider, shape: new RegExp(shape, "y") }))

function providerAt(text: string, index: number): string | undefined {
  return STICKY_TOKENS.find(({ shape }) => {
    shape.lastIndex = index
    return shape.test(text)
  })?.provider
}

/** Megabytes of base64 hold every short prefix by chance. A path or a long name has fewer capitals. */
function isInsideEncodedData(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 48), index)
  return /^[\w+/-]{48}$/.test(before) && before.replace(/[^A-Z]/g, "").length >= 8
}
