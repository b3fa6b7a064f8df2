/** The digest of the plugin's bundled files is stored beside them, so that one small read tells two bundles apart. */
import { createHash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"

const STAMP = "stamp"

export function digestOf(bundle: string): string {
  const files = readdirSync(bundle, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== STAMP)
    .map((entry) => join(entry.parentPath, entry.name))
  // Sorted by content, so that the order is the same on every platform.
  const hashes = files.map((file) => createHash("sha256").update(readFileSync(file)).digest("hex")).sort()
  return createHash("sha256").update(hashes.join()).digest("hex")
}

export function writeStamp(bundle: string): void {
  writeFileSync(join(bundle, STAMP), digestOf(bundle))
}

/** Undefined if the package is gone. */
export function stampOf(bundle: string): string | undefined {
  const path = join(bundle, STAMP)
  return existsSync(path) ? readFileSync(path, "utf8") : undefined
}
