import { createHmac } from "node:crypto"
import type { BlindName } from "@crosstalk/protocol"
import { repositoryKey } from "../git/workspace.ts"

export interface Names {
  session?: string
  repo?: string
  branch?: string
}

/** Keyed hashes of names, as the owner of `salt` makes them. A branch is hashed with its repository. */
export function blind(salt: string, { session, repo, branch }: Names): Partial<Record<keyof Names, BlindName>> {
  const key = repo && repositoryKey(repo)
  const hash = (...parts: (string | undefined)[]): BlindName | undefined =>
    parts.includes(undefined) ? undefined : keyedHash(salt, parts)
  return { session: hash("session", session), repo: hash("repo", key), branch: hash("branch", key, branch) }
}

/** The names by which a person's rules may hide `repo`. Rules that 0.1.0 stored name it with its host. */
export function hiddenAs(salt: string, repo: string): [BlindName, BlindName] {
  return [keyedHash(salt, ["repo", repositoryKey(repo)]), keyedHash(salt, ["repo", repo])]
}

export function keyedHash(salt: string, parts: unknown[]): BlindName {
  return createHmac("sha256", salt).update(JSON.stringify(parts)).digest("base64url").slice(0, 22)
}
