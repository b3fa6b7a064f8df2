/** The lines that install crosstalk from a relay, on a machine that has only Node. */
import type { Hash } from "../base/ids.ts"
import { badInput } from "./refusal.ts"

/** In the built package, and under a relay's URL. It holds the digest of the rest of the package. */
export const INSTALLER = "install.js"

/** A URL's host may hold quotes and `$`, and it is the relay that names its public URL. */
export const SAFE_TO_PASTE = /^[\w.~:/[\]#-]+$/

export interface ShellCommands {
  posix: string
  powershell: string
}

/**
 * For `node -e`, with the relay's URL as its argument. It has no `"`, `$`, `!` or backtick, so both shells pass it on
 * unchanged. With no `hash`, it runs whatever the relay serves.
 */
export function installerLoader(hash?: Hash): string {
  const download = `fetch(u=process.argv[1]+'/${INSTALLER}').then(r=>r.text(),_=>''+child_process.execFileSync('curl',['-fgs',u]))`
  const run = hash
    ? `s=>{assert(require('crypto').createHash('sha256').update(s).digest('hex')=='${hash}','it is not the code that this command vouches for');eval(s)}`
    : "s=>eval(s)"
  return `${download}.then(${run}).catch(e=>{console.error('Cannot install from '+u+': '+e.message);process.exitCode=1})`
}

/** Installs, and puts `crosstalk` on this shell's PATH. With a `link`, it goes on to join. */
export function installCommands(relay: string, hash: Hash | undefined, link?: string): ShellCommands {
  requireSafeToPaste(relay + (link ?? ""))
  const install = `node -e "${installerLoader(hash)}" '${relay}'`
  const join = link ? [`crosstalk join "${link}"`] : []
  return {
    posix: [`bin=$(${install})`, 'PATH="$bin:$PATH"', ...join].join(" && "),
    powershell: `$bin = ${install}; if ($bin) { ${["$env:PATH = $bin + [IO.Path]::PathSeparator + $env:PATH", ...join].join("; ")} }`,
  }
}

export function requireSafeToPaste(url: string): void {
  if (!SAFE_TO_PASTE.test(url))
    throw badInput("The relay's public address is not safe to paste into a shell. Its operator must change it.")
}
