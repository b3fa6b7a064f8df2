import { open, rm, stat } from "node:fs/promises"
import { dirname, join, resolve } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import {
  badInput,
  DEFAULT_LINK_DAYS,
  failure,
  formatLink,
  handleFrom,
  linkSigner,
  newLink,
  Refused,
  type Result,
  randomId,
  requireSafeToPaste,
} from "@crosstalk/protocol"
import { renameOver } from "../base/disk.ts"
import { syncFolder } from "../base/platform.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { PRIVATE_FILE } from "../store/files.ts"
import { keepRulings } from "../store/rulings.ts"

const BACKUP_POLL_MS = 50

type Consent = (handle: string) => Promise<unknown>

export async function listEveryone({
  connection,
}: Pick<IdentityParts, "connection">): Promise<Result<"admin.people">["people"]> {
  return (await connection.request("admin.people", {})).people
}

export async function promote(
  parts: Pick<IdentityParts, "home" | "connection">,
  who: string,
  consent: Consent,
): Promise<string> {
  const handle = await confirmed(parts, who, consent)
  keepRulings(parts.home, [await parts.connection.request("admin.promote", { handle })])
  return handle
}

export async function removePerson(
  parts: Pick<IdentityParts, "home" | "connection" | "contacts">,
  who: string,
  consent: Consent,
): Promise<string> {
  const handle = await confirmed(parts, who, consent)
  keepRulings(parts.home, [await parts.connection.request("admin.remove", { handle })])
  await parts.contacts.sync()
  return handle
}

/** A link that admits one person and pairs nobody. To replace someone also removes them, at once. */
export async function adminInvite(
  parts: Pick<IdentityParts, "home" | "connection" | "contacts">,
  replace: string | undefined,
  consent: Consent,
): Promise<{ link: string; expiresAt: Date; replaces?: string }> {
  const replaces = replace === undefined ? undefined : await confirmed(parts, replace, consent)
  const link = newLink((await parts.connection.connect()).publicUrl)
  requireSafeToPaste(link.relay)
  const { expiresAt, removed } = await parts.connection.request("admin.invite", {
    key: linkSigner(link).publicKey,
    days: DEFAULT_LINK_DAYS,
    replace: replaces,
  })
  if (removed) keepRulings(parts.home, [removed])
  await parts.contacts.sync()
  return { link: formatLink(link), expiresAt: new Date(expiresAt), replaces }
}

/** The file appears only once it is whole and on disk, so a failed run leaves the last backup as it was. Gives its size. */
export async function backUp(
  { connection }: Pick<IdentityParts, "connection">,
  typedPath: string,
  onProgress: (bytes: number) => void,
): Promise<number> {
  const path = resolve(typedPath)
  // The path is usually new. Any other problem shows when it is opened.
  if ((await stat(path).catch(() => undefined))?.isDirectory())
    throw badInput(`${path} is a folder. Name the file to write, such as ${join(path, "relay.backup")}.`)
  const draft = `${path}.${randomId()}.partial`
  const file = await open(draft, "ax", PRIVATE_FILE).catch((error: NodeJS.ErrnoException) => {
    throw failure("file_failed", `Cannot write in ${dirname(path)} (${error.code}).`)
  })
  // A new connection would start another snapshot, whose bytes do not continue this one's.
  let lost = false
  connection.once("down", () => {
    lost = true
  })
  try {
    let offset = 0
    for (let done = false; !done; ) {
      if (lost) throw failure("network_failed", "The connection was lost, and no backup was written. Run it again.")
      const chunk = await connection.request("admin.backup", { offset })
      const { data } = chunk
      await file.appendFile(data)
      offset += data.length
      done = chunk.done
      if (data.length > 0) onProgress(offset)
      else if (!done) await pause(BACKUP_POLL_MS)
    }
    await file.sync()
    await file.close()
    renameOver(draft, path)
    syncFolder(dirname(path))
    return offset
  } finally {
    await file.close()
    await rm(draft, { force: true })
  }
}

/** Requires an exact handle: a destructive verb must not guess whom it is for. */
async function confirmed(parts: Pick<IdentityParts, "connection">, who: string, consent: Consent): Promise<string> {
  const handle = handleFrom(who)
  if (!handle || !(await listEveryone(parts)).some((person) => person.handle === handle))
    throw new Refused({ code: "unknown_person" })
  await consent(handle)
  return handle
}
