import { encodedHits, kubernetesHits } from "./encoded.ts"
import { kindOf } from "./files.ts"
import type { Hit } from "./hit.ts"
import { passwordHits } from "./passwords.ts"
import { phraseHits } from "./phrases.ts"
import { tokenHits } from "./tokens.ts"

export { isCredentialFile } from "./files.ts"

/** A kubeconfig in a Kubernetes Secret holds its key under two layers of base64. */
const MAX_ENCODINGS = 2
/** Every token has such a run, and most messages have none. */
const LONG_WORD_CHARS = 16
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/~.%-]/.test(String.fromCharCode(code))))

/** What our own rules find, with no need to load secretlint. */
export function ownHits(text: string, path = "", encodings = 0): Hit[] {
  const kind = kindOf(path)
  const hasLongWord = holdsLongWord(text)
  let hits = phraseHits(text).concat(hasLongWord ? tokenHits(text, kind) : [])
  if (kind !== "template") hits = hits.concat(passwordHits(text, kind), kind === "test" ? [] : kubernetesHits(text))
  if (!hasLongWord || encodings === MAX_ENCODINGS) return hits
  return hits.concat(encodedHits(text, (decoded) => ownHits(decoded, path, encodings + 1)))
}

/** Reads each stretch from its end, and so skips most characters. A regular expression takes several times as long. */
function holdsLongWord(text: string): boolean {
  for (let start = 0; start + LONG_WORD_CHARS <= text.length; ) {
    let at = start + LONG_WORD_CHARS - 1
    while (at >= start && IN_WORD[text.charCodeAt(at)]) at--
    if (at < start) return true
    start = at + 1
  }
  return false
}
