/**
 * A relay shows a closed session and a footprint for a week. When their repository is bound to another account, the relay
 * is asked to forget them. It may be away, so the request waits in a file until the next sync.
 */
import { rmSync } from "node:fs"
import { join } from "node:path"
import { randomId } from "@crosstalk/protocol"
import * as z from "zod"
import { hiddenAs } from "../identity/blind.ts"
import { HOME_FORMAT, jsonFilesIn, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import { PublishedCheckouts } from "../store/published-checkouts.ts"
import type { PresenceParts } from "./parts.ts"

const ToForget = z.object({ format: z.literal(HOME_FORMAT), repo: z.string() })

export function forgetLater(home: string, repo: string): void {
  writeJson(join(homePath(home, "toForget"), `${randomId()}.json`), { repo })
}

export async function forgetQueued(
  parts: Pick<PresenceParts, "home" | "connection" | "presenceKeys" | "workspace">,
): Promise<void> {
  const { home, connection, presenceKeys, workspace } = parts
  const queue = homePath(home, "toForget")
  const published = new PublishedCheckouts(home)
  for (const path of jsonFilesIn(queue).map((name) => join(queue, name))) {
    const repo = readJson(path, ToForget, undefined)?.repo
    if (repo) await connection.request("presence.forget", { repos: hiddenAs((await presenceKeys.own()).salt, repo) })
    for (const { checkout } of published.all().filter(({ folder }) => workspace.otherAccountAt(folder))) {
      await connection.request("footprint.drop", { checkout })
      published.remove(checkout)
    }
    rmSync(path, { force: true })
  }
}
