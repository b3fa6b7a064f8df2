import { isUtf8 } from "node:buffer"
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js"

/** UTF-8, or UTF-16 where a byte order mark says so. Undefined for binary data. `lossy`: some bytes became U+FFFD. */
export function decodeText(bytes: Buffer): { text: string; lossy: boolean } | undefined {
  const text = legacyHookDecode(bytes)
  return text.includes("\0") ? undefined : { text, lossy: text.includes("\ufffd") && !isUtf8(bytes) }
}
