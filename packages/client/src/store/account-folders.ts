/**
 * A home holds its first account itself, and each further one in a folder that is laid out as a home. The status line
 * imports this, so it loads nothing heavy.
 */
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { homePath } from "./home.ts"

/** The first account's name, unless it was joined under another. */
export const DEFAULT_ACCOUNT = "default"

export interface AccountFolder {
  name: string
  /** What `Account.open` takes. */
  home: string
}

/** It may hold no identity. */
export function firstAccount(home: string): AccountFolder {
  const path = homePath(home, "accountName")
  return { name: (existsSync(path) && readFileSync(path, "utf8").trim()) || DEFAULT_ACCOUNT, home }
}

export function furtherAccount(home: string, name: string): AccountFolder {
  return { name, home: join(homePath(home, "accounts"), name) }
}

/** Those that hold an identity, from the first. */
export function accountFolders(home: string): AccountFolder[] {
  const folder = homePath(home, "accounts")
  const further = (existsSync(folder) ? readdirSync(folder).sort() : []).map((name) => furtherAccount(home, name))
  return [firstAccount(home), ...further].filter((account) => existsSync(homePath(account.home, "identity")))
}
