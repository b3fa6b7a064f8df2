/** What a file's path says about its content. Paths use forward slashes. */
import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { isAbsolute, join, sep } from "node:path"

const anyOf = (...paths: RegExp[]): RegExp =>
  new RegExp(`(?:^|/)(?:${paths.map(({ source }) => source).join("|")})(?:[.-](?:bak|backup|old|orig)|~)?$`, "i")

/** Names that mean the same in any folder. */
const CREDENTIAL_FILE = anyOf(
  /\.env(\.[^/]+)?|\.dev\.vars|[^/]+\.(env|p12|pfx|jks|keystore|ppk|key|tfstate|kdbx|keytab|keychain(-db)?)/,
  /id_(rsa|dsa|ecdsa|ed25519)(_sk)?|ssh_host_[a-z\d]+_key|secring\.gpg|private-keys-v1\.d\/.+/,
  /\.ssh\/(?!(config|known_hosts|authorized_keys|[^/]+\.pub)$).+|\.gnupg\/(?![^/]+\.conf$).+|\.password-store\/.+/,
  /[._]netrc|\.authinfo|\.pgpass|pgpass\.conf|\.mylogin\.cnf|\.git-credentials|\.htpasswd|\.pypirc|\.?credentials\.json/,
  // Clouds and clusters.
  /\.aws\/(credentials|(sso|cli|login)\/cache\/.+)|\.s3cfg|\.boto|\.oci\/(.+\.pem|sessions\/.+)|\.aliyun\/config\.json/,
  /gcloud\/(credentials\.db|access_tokens\.db|legacy_credentials\/.+)|application_default_credentials\.json/,
  /\.azure\/(accessTokens\.json|msal_token_cache\.\w+|service_principal_entries\.\w+)/,
  /kubeconfig|\.kube\/config|\.docker\/config\.json|\.dockercfg|\.vault-token|credentials\.tfrc\.json|\.databrickscfg/,
  /\.fly\/config\.yml|\.?wrangler\/config\/[^/]+\.toml|com\.vercel\.cli\/auth\.json|\.cloudflared\/(cert\.pem|[^/]+\.json)/,
  // Package registries.
  /\.(cargo|gem)\/credentials(\.toml)?|\.composer\/auth\.json|pypoetry\/auth\.toml|huggingface\/(token|stored_tokens)/,
  // Coding agents.
  /\.claude\.json|\.codex\/auth\.json|\.gemini\/(oauth_creds|mcp-oauth-tokens)\.json|\.copilot\/config\.json|\.mcp-auth\/.+/,
  // Browsers.
  /key[34]\.db|cookies\.(sqlite(-wal)?|binarycookies)|Login Data( For Account)?(-journal)?|Local State/,
)

/** Where programs keep their settings and data on Linux, macOS and Windows. */
const SETTINGS_FOLDER =
  /(?:^|\/)(?:\.config|\.local\/share|Library\/(?:Application Support|Preferences)|AppData\/\w+)\//i
const IN_SETTINGS_FOLDER = anyOf(
  /crosstalk\/(Config\/)?(accounts\/[^/]+\/)?(retired-\d+\/)?(keys\.json|codes\/.+)/,
  /(gh|GitHub CLI)\/hosts\.yml|glab-cli\/config\.yml|hub|git\/credentials|github-copilot\/(hosts|apps)\.json/,
  /(opencode|composer|containers|cursor)\/(mcp-)?auth\.json|claude_desktop_config\.json|globalStorage\/state\.vscdb/,
  /(doctl|netlify|stripe|hcloud|ngrok|scw|op)\/(Config\/)?(config|cli|ngrok)(\.\w+)?|configstore\/firebase-tools\.json/,
  /rclone\.conf|sops\/age\/keys\.txt|helm\/registry\/config\.json|pnpm\/rc|NuGet\/NuGet\.Config/,
  /(keyrings|kwalletd|Microsoft\/(Credentials|Protect|Vault))\/.+|Cookies(-journal)?|Web Data|logins\.json/,
)

/** Ordinary in a project, and a login store at the top of a home folder. */
const IN_HOME = anyOf(
  /\.(npmrc|yarnrc(\.yml)?|bunfig\.toml|my\.cnf|terraformrc|sentryclirc|pg_service\.conf|\w+_history)/,
  /\.m2\/settings(-security)?\.xml|\.gradle\/gradle\.properties|\.bundle\/config|\.nuget\/NuGet\/NuGet\.Config/,
  /\.mozilla\/.+\/logins\.json|snap\/.+\/(logins\.json|Cookies)|\.var\/app\/.+\/(logins\.json|Cookies)/,
)
const USUAL_HOME = /^(?:\/root|(?:[a-z]:|\/mnt\/[a-z]|\/var)?\/(?:home|Users)\/[^/]+)\//i
const SYSTEM_FILE = /^(?:\/private)?\/etc\/g?shadow-?$|^\/proc\/.+\/environ$|^(?:\/var)?\/run\/secrets\//

const TEMPLATE_FILE = /[._-](example|sample|template|dist|defaults)(\.env)?$|(^|\/)(example|sample)\.env$/i
const SETTINGS_FILE = /(\.(ya?ml|ini|cfg|conf|cnf|properties)|rc)$/i
const TEST_FILE =
  /(^|[/._-])(tests?|specs?|testdata|fixtures?|mocks?|e2e)([/_]|\.(?!(ya?ml|json|properties)$))|[a-z]Tests?\.\w+$/

/** Takes a path from the project's root, or an absolute one. Only an absolute path can be told to be in a home. */
export function isCredentialFile(path: string): boolean {
  if (TEMPLATE_FILE.test(path)) return false
  if (CREDENTIAL_FILE.test(path) || SYSTEM_FILE.test(path)) return true
  if (SETTINGS_FOLDER.test(path) && IN_SETTINGS_FOLDER.test(path)) return true
  return isLoginStoreInHome(path) || isOwnKeyFile(path)
}

function isLoginStoreInHome(path: string): boolean {
  const start = IN_HOME.exec(path)?.index
  if (!start) return false
  const folder = path.slice(0, start + 1)
  return folder === USUAL_HOME.exec(path)?.[0] || folder === join(homedir(), sep).replaceAll(sep, "/")
}

/** A crosstalk home can be any folder, so it is known by the identity that lies beside the keys. */
function isOwnKeyFile(path: string): boolean {
  const start = path.search(/\/(keys\.json|codes\/[^/]+)$/i)
  return start >= 0 && isAbsolute(path) && existsSync(`${path.slice(0, start)}/identity.json`)
}

/** Templates and tests are full of made-up passwords. In settings, a value without quotes is a literal. */
export type FileKind = "template" | "test" | "settings" | "other"

export function kindOf(path: string): FileKind {
  if (TEMPLATE_FILE.test(path)) return "template"
  // Outside a project, a folder named "test" says nothing about what is in it.
  if (TEST_FILE.test(path) && !isAbsolute(path)) return "test"
  return SETTINGS_FILE.test(path) ? "settings" : "other"
}
