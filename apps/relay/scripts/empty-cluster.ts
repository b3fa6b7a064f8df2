/**
 * Writes the cluster that every embedded relay starts from, since `initdb` takes seconds and twice the relay's memory.
 * It has no tables: a relay migrates its copy, and then makes up its own id and keys.
 */
import crypto from "node:crypto"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { setFlagsFromString } from "node:v8"
import { PGlite } from "@electric-sql/pglite"
import { gzipSync } from "fflate"
import { packTar, type TarEntry } from "modern-tar"
import { EMPTY_CLUSTER } from "../src/database/cluster.ts"
import { NEVER_OPTIMISE } from "../src/database/wasm-flags.ts"

// The code runs once, so optimising it would only cost time and memory.
setFlagsFromString(NEVER_OPTIMISE)

// Every build must make the same bytes, so this process has a fixed clock and no randomness. PostgreSQL keeps them only in
// an id for replication and a nonce for network logins, and PGlite has neither.
Date.now = () => Date.UTC(2026, 0, 1)
crypto.randomFillSync = <View extends NodeJS.ArrayBufferView>(view: View): View => {
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength).fill(1)
  return view
}

const client = await PGlite.create({
  initDbStartParams: [
    // A commit that needs a new segment of the log waits while all of it is zeroed and synced. The default is 16 MiB.
    "--wal-segsize=1",
    // The same order as the default, C.UTF-8, without a copy of both texts for each comparison.
    "--lc-collate=C",
    // It saves the build's memory. A relay sets its own.
    "--set=shared_buffers=2MB",
  ],
})
// The templates are two thirds of the files, and serve only CREATE DATABASE.
for (const name of ["template0", "template1"]) {
  await client.exec(`alter database ${name} is_template false`)
  await client.exec(`drop database ${name}`)
}
const { FS } = client.Module
await client.close()

function entriesIn(folder: string): TarEntry[] {
  const names = FS.readdir(`${PGlite.paths.PGDATA}/${folder}`).filter((name: string) => !name.startsWith("."))
  return names.sort().flatMap((child: string): TarEntry[] => {
    const header = { name: folder + child, mtime: new Date(0) }
    const path = `${PGlite.paths.PGDATA}/${header.name}`
    if (FS.isDir(FS.stat(path).mode))
      return [{ header: { ...header, type: "directory", mode: 0o700, size: 0 } }, ...entriesIn(`${header.name}/`)]
    const body = FS.readFile(path)
    return [{ header: { ...header, mode: 0o600, size: body.length }, body }]
  })
}

// What Node's own gzip makes depends on its version and on the processor.
writeFileSync(join("migrations", EMPTY_CLUSTER), gzipSync(await packTar(entriesIn("")), { mtime: 0 }))
