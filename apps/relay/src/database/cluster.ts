import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { gunzipSync } from "node:zlib"
import { unpackTar } from "modern-tar"
import { syncPath, syncTree } from "./durable-fs.ts"

/** What the first migration is applied to. The build writes it into the migrations' folder. */
export const EMPTY_CLUSTER = "empty-cluster.tgz"

/** Unpacked in a temporary folder and renamed, so that an interrupted first start leaves no partial cluster. */
export async function createCluster(folder: string, migrationsFolder: string): Promise<void> {
  const draft = `${folder}.new`
  rmSync(draft, { recursive: true, force: true })
  mkdirSync(draft, { mode: 0o700 })
  for (const { header, data = "" } of await unpackTar(
    gunzipSync(readFileSync(join(migrationsFolder, EMPTY_CLUSTER))),
  )) {
    const path = join(draft, header.name)
    if (header.type === "directory") mkdirSync(path, { mode: header.mode })
    else writeFileSync(path, data, { mode: header.mode })
  }
  syncTree(draft)
  renameSync(draft, folder)
  syncPath(dirname(folder))
}
