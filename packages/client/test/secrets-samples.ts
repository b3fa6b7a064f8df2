/** Invented tokens in real shapes. They are built at run time, so that no scanner finds one in this repository. */
import { createHash } from "node:crypto"

const DIGITS = "0123456789"
const LOWER = "abcdefghijklmnopqrstuvwxyz"
const UPPER = LOWER.toUpperCase()
const ALPHABETS: Record<string, string> = {
  a: LOWER + UPPER + DIGITS,
  b: `${LOWER}${UPPER}${DIGITS}+/`,
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  l: LOWER + DIGITS,
  L: LOWER + UPPER,
  t: `${UPPER}234567`,
  u: `${LOWER}${UPPER}${DIGITS}-_`,
  U: UPPER + DIGITS,
}

/** Fills each `{h32}` with that many characters of that alphabet. The same seed gives the same value. */
export function invent(shape: string, seed = 0): string {
  return shape.replace(/\{(\w)(\d+)\}/g, (_, letter: string, length: string, offset: number) => {
    const alphabet = ALPHABETS[letter] as string
    const bytes = createHash("shake256", { outputLength: Number(length) })
      .update(`${seed} ${offset} ${shape}`)
      .digest()
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("")
  })
}

const UUID = "{h8}-{h4}-{h4}-{h4}-{h12}"

const SHAPES: Record<string, string[]> = {
  "1Password": ["ops_eyJ{a300}", "A3-{U6}-{U6}-{U5}-{U5}-{U5}-{U5}"],
  Airtable: ["pat{a14}.{h64}"],
  "Alibaba Cloud": ["LTAI{a20}"],
  Anthropic: ["sk-ant-api03-{u93}AA", "sk-ant-oat01-{u95}", "sk-ant-ort01-{u95}", "sk-ant-admin01-{u93}AA"],
  Artifactory: ["AKCp{a69}", "cmVmdGtu{a56}"],
  Atlassian: ["ATATT3xFfGF0{u171}={U8}", "ATBB{a32}"],
  AWS: ["AKIA{t16}", "ASIA{t16}", "ABSKQmVkcm9ja0FQSUtleS{b110}"],
  Azure: [
    "{a3}8Q~{u34}",
    "{a52}JQQJ99{a26}",
    "https://acme.blob.core.windows.net/logs?sp=r&se=2031-01-01T00:00:00Z&sv=2022-11-02&sr=c&sig={a20}%2B{a22}%3D",
    "DefaultEndpointsProtocol=https;AccountName=acme;AccountKey={b86}==",
    "Endpoint=sb://acme.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey={b43}=",
  ],
  Brevo: ["xkeysib-{h64}-{a16}"],
  Buildkite: ["bkua_{h40}"],
  CircleCI: ["CCIPAT_{a22}_{h40}"],
  Cloudflare: ["cfut_{a40}{h8}", "cfat_{a40}{h8}", "cfk_{a40}{h8}"],
  "crates.io": ["cio{a15}{d1}{a16}"],
  Databricks: ["dapi{h32}"],
  DeepSeek: ["sk-{h32}"],
  DigitalOcean: ["dop_v1_{h64}", "doo_v1_{h64}"],
  Discord: ["MT{a24}.{u6}.{u38}", "https://discord.com/api/webhooks/{d19}/{u68}"],
  Docker: ["dckr_pat_{u27}", "dckr_oat_{u32}"],
  Doppler: ["dp.pt.{a43}", "dp.st.prd.{a43}"],
  Dropbox: ["sl.{u140}"],
  Dynatrace: ["dt0c01.{U24}.{U64}"],
  Figma: ["figd_{u40}"],
  "Fly.io": ["fo1_{u43}", "FlyV1 fm2_{b200}"],
  GitHub: ["ghp_{a36}", "gho_{a36}", "ghs_{a36}", "ghu_{a36}", "github_pat_{a22}_{a59}"],
  GitLab: ["glpat-{u20}", "glpat-{u40}.01.{l9}", "gldt-{u20}", "glrt-{u20}"],
  Google: ["AIzaSy{u33}", "GOCSPX-{u28}", "ya29.a0{u160}", "1//0{u99}"],
  Grafana: ["glsa_{a32}_{h8}", "glc_eyJ{b120}"],
  Groq: ["gsk_{a52}"],
  Heroku: ["HRKU-AA{u58}", `HRKU-${UUID}`],
  HubSpot: [`pat-na1-${UUID}`],
  "Hugging Face": ["hf_{L34}"],
  LangSmith: ["lsv2_pt_{h32}_{h10}"],
  Linear: ["lin_api_{a40}"],
  Mailchimp: ["{h32}-us14"],
  Mailgun: ["key-{h32}", "{h32}-{h8}-{h8}"],
  Mapbox: ["sk.eyJ1{a70}.{u22}"],
  Meta: ["EAA{a190}"],
  "Microsoft Teams": [`https://acme.webhook.office.com/webhookb2/${UUID}@${UUID}/IncomingWebhook/{h32}/${UUID}`],
  MongoDB: ["mongodb+srv://app:{a8}{d1}{a7}@cluster0.{l5}.mongodb.net/shop"],
  Neon: ["napi_{l64}"],
  Netlify: ["nfp_{a36}"],
  "New Relic": ["NRAK-{U27}", "{h32}FFFFNRAL"],
  Notion: ["ntn_{d11}{a35}", "secret_{a43}"],
  npm: ["npm_{a36}"],
  NuGet: ["oy2{l43}"],
  NVIDIA: ["nvapi-{u64}"],
  OpenAI: ["sk-proj-{u74}T3BlbkFJ{u74}", "sk-svcacct-{u74}T3BlbkFJ{u74}", "sk-{a20}T3BlbkFJ{a20}"],
  OpenRouter: ["sk-or-v1-{h64}"],
  OpenShift: ["sha256~{u43}"],
  Perplexity: ["pplx-{a48}"],
  Pinecone: ["pcsk_{a6}_{a63}"],
  PlanetScale: ["pscale_tkn_{u43}", "pscale_pw_{u43}"],
  PostHog: ["phx_{a47}"],
  Postman: ["PMAK-{h24}-{h34}"],
  Pulumi: ["pul-{h40}"],
  PyPI: ["pypi-AgEIcHlwaS5vcmc{u150}"],
  Render: ["rnd_{a28}"],
  Replicate: ["r8_{a37}"],
  Resend: ["re_{a8}_{a24}"],
  RubyGems: ["rubygems_{h48}"],
  SendGrid: ["SG.{u22}.{u43}"],
  Sentry: ["sntrys_eyJ{b140}_{b43}", "sntryu_{h64}"],
  Shopify: ["shpat_{h32}", "shpss_{h32}"],
  Slack: [
    "xoxb-{d13}-{d13}-{a24}",
    "xoxp-{d13}-{d13}-{d13}-{h32}",
    "xapp-1-A{U10}-{d13}-{h64}",
    "https://hooks.slack.com/services/T{U10}/B{U10}/{a24}",
  ],
  SonarQube: ["squ_{h40}"],
  Sourcegraph: ["sgp_{h16}_{h40}"],
  Square: ["sq0atp-{u22}", "EAAAl{u59}"],
  Stripe: ["sk_live_{a99}", "rk_live_{a24}", "sk_test_{a99}", "whsec_{a32}"],
  Supabase: ["sb_secret_{u22}_{u8}", "sbp_{h40}", "eyJ{u33}.eyJ{u140}.{u43}"],
  Tailscale: ["tskey-auth-{a12}CNTRL-{a32}"],
  Tavily: ["tvly-dev-{a32}"],
  Telegram: ["{d10}:AA{u33}", "https://api.telegram.org/bot{d10}:AA{u33}/getMe"],
  Terraform: ["{a14}.atlasv1.{a67}"],
  Twilio: ["SK{h32}"],
  Vault: ["hvs.{a24}", "hvs.CAESI{u90}", "hvb.AAAAAQ{u140}"],
  Vercel: ["vcp_{a56}", "vercel_blob_rw_{a16}_{a30}"],
  X: [`${"A".repeat(21)}{a30}%2B{a9}%3D{a50}`],
  xAI: ["xai-{a80}"],
}

/** Keys that are only random characters. Alone, nothing tells one from a hash, so they are found by their name. */
const NAMED_SHAPES: Record<string, string> = {
  ALGOLIA_ADMIN_KEY: "{h32}",
  AUTH0_CLIENT_SECRET: "{u64}",
  AWS_SECRET_ACCESS_KEY: "{b40}",
  AZURE_OPENAI_KEY: "{h32}",
  CLOUDFLARE_API_TOKEN: "{u40}",
  COHERE_KEY: "{a40}",
  DD_API_KEY: "{h32}",
  MISTRAL_API_KEY: "{a32}",
  OKTA_TOKEN: "00{u40}",
  PAYPAL_SECRET: "E{u79}",
  SNYK_TOKEN: UUID,
  TWILIO_AUTH_TOKEN: "{h32}",
}

/** No name here says that the value is a secret. */
const PLACES: Record<string, (token: string) => string> = {
  alone: (token) => token,
  sentence: (token) => `Try again with ${token}. It worked for me.`,
  "Chinese sentence": (token) => `请用${token}登录`,
  "double quotes": (token) => `use "${token}"`,
  "single quotes": (token) => `connect('${token}')`,
  "curly quotes": (token) => `use “${token}”`,
  assigned: (token) => `export THING=${token}`,
  JSON: (token) => JSON.stringify({ value: token }),
  "JSON in a log": (token) => JSON.stringify(JSON.stringify({ out: `got\n${token}\n` })),
  YAML: (token) => `values:\r\n  - ${token}\r\n`,
  XML: (token) => `<v>${token}</v>`,
  URL: (token) => `https://acme.io/hook?t=${token}&page=2`,
  "encoded URL": (token) => `https://acme.io/go?to=%2Fhook%3Ft%3D${token}%26page`,
  "Markdown code": (token) => `use \`${token}\``,
  "Markdown emphasis": (token) => `use _${token}_`,
  "Markdown table": (token) => `|prod|**${token}**|`,
  "pasted diff": (token) => `+${token}`,
  "coloured output": (token) => `\x1b[1;32m${token}\x1b[0m`,
  base64: (token) => `blob: ${btoa(`${token}\n`)}`,
}

const NAMED_PLACES: Record<string, (name: string, value: string) => string> = {
  shell: (name, value) => `export ${name}=${value}`,
  code: (name, value) => `const ${name.toLowerCase().replace(/_(.)/g, (_, next) => next.toUpperCase())} = "${value}"`,
  Python: (name, value) => `os.environ['${name}'] = '${value}'`,
  JSON: (name, value) => JSON.stringify({ [name]: value }),
  YAML: (name, value) => `${name.toLowerCase()}: ${value}`,
  "container env": (name, value) => `- name: ${name}\n  value: ${value}`,
  URL: (name, value) => `https://acme.io/v1?${name.toLowerCase()}=${value}&page=2`,
  Markdown: (name, value) => `**${name}**: \`${value}\``,
}

/** Every shape in every place. */
export function samples(seed: number): { shape: string; place: string; text: string }[] {
  const shaped = Object.values(SHAPES)
    .flat()
    .flatMap((shape) =>
      Object.entries(PLACES).map(([place, put]) => ({ shape, place, text: put(invent(shape, seed)) })),
    )
  const named = Object.entries(NAMED_SHAPES).flatMap(([name, shape]) =>
    Object.entries(NAMED_PLACES).map(([place, put]) => ({ shape: name, place, text: put(name, invent(shape, seed)) })),
  )
  return [...shaped, ...named]
}
