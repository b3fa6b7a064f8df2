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
const LONG_WORD = /[\w+/~.%-]{16}/

/** What our own rules find, with no need to load secretlint. */
export function ownHits(text: string, path = "", encodings = 0): Hit[] {
  const kind = kindOf(path)
  const hasLongWord = LONG_WORD.test(text)
  let hits = phraseHits(text).concat(hasLongWord ? tokenHits(text, kind) : [])
  if (kind !== "template") hits = hits.concat(passwordHits(text, kind), kind === "test" ? [] : kubernetesHits(text))
  if (!hasLongWord || encodings === MAX_ENCODINGS) return hits
  return hits.concat(encodedHits(text, (decoded) => ownHits(decoded, path, encodings + 1)))
}
