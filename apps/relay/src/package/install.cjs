// Installs crosstalk from the relay that is named as the argument, and prints the folder of its command.
// `node -e` runs this text on a machine that has nothing else, so it is plain JavaScript with no dependency.
const { execFileSync, execSync } = require("node:child_process")
const { createHash } = require("node:crypto")
const { accessSync, constants, mkdirSync, mkdtempSync, rmSync, writeFileSync } = require("node:fs")
const { homedir, tmpdir } = require("node:os")
const { delimiter, dirname, join } = require("node:path")
const { gunzipSync } = require("node:zlib")

/** The build puts the package's digest here. This file is in the package, so the digest is taken with the blank in place. */
const DIGEST = "DIGEST"
const MAX_PACKAGE_BYTES = 256 * 1024 * 1024
const WINDOWS = process.platform === "win32"

async function download(url) {
  const response = await fetch(url).catch(() => undefined)
  // Node's fetch ignores proxy settings and the system's certificates, and curl heeds both.
  if (!response) return execFileSync("curl", ["-fgsS", url], { maxBuffer: MAX_PACKAGE_BYTES })
  if (response.status === 429) throw new Error("It has had too many downloads lately. Try again in ten minutes.")
  if (!response.ok) throw new Error(`It answered ${response.status} for ${url}.`)
  return Buffer.from(await response.arrayBuffer())
}

/** The digest is of the tar, since two versions of zlib may compress it differently. */
function verified(download) {
  const tar = gunzipSync(download, { maxOutputLength: MAX_PACKAGE_BYTES })
  const at = tar.indexOf(DIGEST)
  const blank = "digest-of-the-package".padEnd(DIGEST.length, "_")
  const hash = createHash("sha256").update(tar.subarray(0, at)).update(blank)
  if (at < 0 || hash.update(tar.subarray(at + DIGEST.length)).digest("hex") !== DIGEST)
    throw new Error("Its package is not the one that this command vouches for. Tell the relay's operator.")
  return tar
}

function npm(words, cwd, settings) {
  const env = { ...process.env, npm_config_offline: "true", npm_config_update_notifier: "false", ...settings }
  return execSync(`npm ${words}`, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim()
}

function binOf(prefix) {
  return WINDOWS ? prefix : join(prefix, "bin")
}

/** npm's own, unless that needs an administrator. */
function writablePrefix() {
  // `npm exec` prefers the programs of every folder above its own, and anyone can write to the temporary one.
  const cwd = dirname(process.execPath)
  // `npm prefix` would mask any part of the path that looks like a token.
  const prefix = npm('exec --call "node -p process.env.npm_config_global_prefix"', cwd)
  try {
    for (const folder of [binOf(prefix), join(prefix, WINDOWS ? "" : "lib", "node_modules")]) {
      mkdirSync(folder, { recursive: true })
      accessSync(folder, constants.W_OK)
    }
    return prefix
  } catch {
    return join(homedir(), WINDOWS ? "AppData/Roaming/npm" : ".local")
  }
}

async function install(relay) {
  const [major, minor] = process.versions.node.split(".").map(Number)
  if (major < 20 || (major === 20 && minor < 19))
    throw new Error(`It needs Node 20.19 or later, and this is ${process.version}.`)
  console.error(`Installing crosstalk from ${relay}…`)
  const tar = verified(await download(`${relay}/package.tgz`))
  const folder = mkdtempSync(join(tmpdir(), "crosstalk-"))
  try {
    writeFileSync(join(folder, "package.tar"), tar)
    const prefix = writablePrefix()
    npm("install --global --no-audit --no-fund ./package.tar", folder, { npm_config_prefix: prefix })
    // PowerShell prefers this shim to crosstalk.cmd, and by default refuses to run it.
    rmSync(join(binOf(prefix), "crosstalk.ps1"), { force: true })
    return binOf(prefix)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

install(process.argv[1]).then(
  (bin) => {
    if (!process.env.PATH.split(delimiter).includes(bin))
      console.error(`To have \`crosstalk\` in other terminals too, add ${bin} to your PATH.`)
    console.log(bin)
  },
  (error) => {
    console.error(`Nothing was installed from ${process.argv[1]}. ${error.message}`)
    process.exitCode = 1
  },
)
