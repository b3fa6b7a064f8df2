/** The package as a tar that depends only on the built files, so that every copy of one build makes the same bytes. */
import { createHash } from "node:crypto"
import { readdir, readFile, writeFile } from "node:fs/promises"
import { join, relative, sep } from "node:path"
import { INSTALLER } from "@crosstalk/protocol"
import { packTar, type TarEntry } from "modern-tar"

/** As long as a digest. install.cjs makes the same text. */
const BLANK_DIGEST = "digest-of-the-package".padEnd(64, "_")

export async function archiveOf(dist: string): Promise<Uint8Array> {
  const { name, version, description, type, engines, bin } = JSON.parse(
    await readFile(join(dist, "..", "package.json"), "utf8"),
  )
  // The scripts are left out: they need the sources, and nothing should run at an install.
  const manifest = JSON.stringify({ name, version, description, type, engines, bin, files: ["dist"] })
  const entries = [entry("package.json", Buffer.from(manifest))]
  for (const path of await filesIn(dist)) entries.push(entry(`dist/${path}`, await readFile(join(dist, path))))
  return packTar(entries)
}

function entry(path: string, body: Buffer): TarEntry {
  return { header: { name: `package/${path}`, size: body.length, mode: 0o644, mtime: new Date(0) }, body }
}

/** The last step of a build. Whoever then vouches for the installer vouches for every file. */
export async function writeInstaller(dist: string, source: string): Promise<void> {
  const write = (digest: string): Promise<void> =>
    writeFile(join(dist, INSTALLER), source.replace('"DIGEST"', `"${digest}"`))
  await write(BLANK_DIGEST)
  await write(
    createHash("sha256")
      .update(await archiveOf(dist))
      .digest("hex"),
  )
}

/** Hidden files are left out, since npm drops some and desktops add others. */
async function filesIn(dist: string): Promise<string[]> {
  const entries = await readdir(dist, { recursive: true, withFileTypes: true })
  return entries
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => relative(dist, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort()
}
