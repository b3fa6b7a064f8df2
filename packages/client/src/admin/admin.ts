import { open, rename, rm, stat } from "node:fs/promises"
import { dirname, join, resolve } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import {
  badInput,
  DEFAULT_LINK_DAYS,
  formatLink,
  handleFrom,
  linkSigner,
  newLink,
  Refused,
  type Result,
  randomId,
} from "@crosstalk/protocol"
import { syncFolder } from "../base/platform.ts"
import type { Client } from "../client.ts"
import { PRIVATE_FILE } from "../store/files.ts"

const BACKUP_POLL_MS = 50

type Consent = (handle: string) => Promise<unknown>

export async function listEveryone({ connection }: Client): Promise<Result<"admin.people">["people"]> {
  await connection.connect()
  return (await connection.request("admin.people", {})).people
}

export async function promote(client: Client, who: string, consent: Consent): Promise<string> {
  const handle = await confirmed(client, who, consent)
  await client.connection.request("admin.promote", { handle })
  return handle
}

export async function removePerson(client: Client, who: string, consent: Consent): Promise<string> {
  const handle = await confirmed(client, who, consent)
  await client.connection.request("admin.remove", { handle })
  await client.contacts.sync()
  return handle
}

/** A link that admits one person and pairs nobody. To replace someone also removes them, at once. */
export async function adminInvite(
  client: Client,
  replace: string | undefined,
  consent: Consent,
): Promise<{ link: string; expiresAt: Date; replaces?: string }> {
  const replaces = replace === undefined ? undefined : await confirmed(client, replace, consent)
  const link = newLink((await client.connection.connect()).publicUrl)
  const { expiresAt } = await client.connection.request("admin.invite", {
    key: linkSigner(link).publicKey,
    days: DEFAULT_LINK_DAYS,
    replace: replaces,
  })
  await client.contacts.sync()
  return { link: formatLink(link), expiresAt: new Date(expiresAt), replaces }
}

/** The file appears only once it is whole and on disk, so a failed run leaves the last backup as it was. Gives its size. */
export async function backUp(
  { connection }: Client,
  typedPath: string,
  onProgress: (bytes: number) => void,
): Promise<number> {
  await connection.connect()
  const path = resolve(typedPath)
  if ((await stat(path).catch(() => undefined))?.isDirectory())
    throw badInput(`${path} is a folder. Name the file to write, such as ${join(path, "relay.backup")}.`)
  const draft = `${path}.${randomId()}.partial`
  const file = await open(draft, "ax", PRIVATE_FILE).catch((error: NodeJS.ErrnoException) => {
    throw badInput(`Cannot write in ${dirname(path)} (${error.code}).`)
  })
  // A new connection would start another snapshot, whose bytes do not continue this one's.
  let lost = false
  connection.once("down", () => {
    lost = true
  })
  try {
    let offset = 0
    for (let done = false; !done; ) {
      if (lost) throw badInput("The connection was lost, and no backup was written. Run it again.")
      const chunk = await connection.request("admin.backup", { offset })
      const data = Buffer.from(chunk.data, "base64")
      await file.appendFile(data)
      offset += data.length
      done = chunk.done
      if (data.length > 0) onProgress(offset)
      else if (!done) await pause(BACKUP_POLL_MS)
    }
    await file.sync()
    await file.close()
    await rename(draft, path)
    syncFolder(dirname(path))
    return offset
  } finally {
    await file.close()
    await rm(draft, { force: true })
  }
}

/** Only an exact handle will do here: these verbs are not for guessing at. */
async function confirmed(client: Client, who: string, consent: Consent): Promise<string> {
  const handle = handleFrom(who)
  if (!handle || !(await listEveryone(client)).some((person) => person.handle === handle))
    throw new Refused({ code: "unknown_person" })
  await consent(handle)
  await client.connection.connect()
  return handle
}
