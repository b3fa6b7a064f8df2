import { readFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { gzip } from "node:zlib"
import { type Hash, hashOf, INSTALLER, MINUTE_MS, SECOND_MS } from "@crosstalk/protocol"
import type { FastifyInstance } from "fastify"
import { RateLimit } from "../rate-limit.ts"
import { networkOf } from "../socket/guests.ts"
import { archiveOf } from "./archive.ts"

const DOWNLOAD_PERIOD_MS = 10 * MINUTE_MS
/** Enough for an office that joins together, or for its CI. */
const DOWNLOADS_PER_ADDRESS = 60
const DOWNLOADS_IN_ALL = 300
const STALLED_AFTER_MS = MINUTE_MS

/**
 * Serves the package that this relay runs from, and gives the hash of its installer. The archive is made at the first
 * download, and all downloads share that one copy in memory.
 */
export function servePackage(server: FastifyInstance, dist: string): Hash {
  const installer = readFileSync(join(dist, INSTALLER), "utf8")
  const byAddress = new RateLimit(DOWNLOADS_PER_ADDRESS, DOWNLOAD_PERIOD_MS)
  const inAll = new RateLimit(DOWNLOADS_IN_ALL, DOWNLOAD_PERIOD_MS)
  let archive: Promise<Buffer> | undefined

  // A cache must not pair the installer of one release with the package of another.
  server.get(`/${INSTALLER}`, (_request, reply) =>
    reply.type("text/plain; charset=utf-8").header("cache-control", "no-store").send(installer),
  )
  server.get("/package.tgz", async (request, reply) => {
    const retryAfterMs = (await byAddress.spend(networkOf(request.ip))) ?? (await inAll.spend(""))
    if (retryAfterMs !== undefined)
      return reply
        .code(429)
        .header("retry-after", Math.ceil(retryAfterMs / SECOND_MS))
        .send("Too many downloads.\n")
    archive ??= archiveOf(dist).then((tar) => promisify(gzip)(tar))
    const body = await archive.catch((cause: unknown) => {
      archive = undefined
      // Fastify shows an error's message to the caller, and the cause's names a path.
      throw new Error("The relay cannot read its package.", { cause })
    })
    reply.raw.setTimeout(STALLED_AFTER_MS, () => reply.raw.destroy())
    return reply.type("application/gzip").header("cache-control", "no-store").send(body)
  })
  return hashOf(installer)
}
