import { type BlindName, badInput, MAX_EMAILS } from "@crosstalk/protocol"
import { tryGit } from "../git/git.ts"
import { blindEmail, emailIn } from "../identity/emails.ts"
import type { PresenceParts } from "./parts.ts"
import { visiblePlace } from "./place.ts"

type Parts = Pick<PresenceParts, "attention" | "contacts" | "presenceKeys" | "workspace">

export async function commitEmail(folder: string): Promise<string | undefined> {
  return emailIn((await tryGit(folder, ["config", "user.email"])) ?? "")
}

/** The list is kept with the attention rules, so that all of a person's machines add to one. */
export async function claimEmail(parts: Parts, email: string | undefined): Promise<void> {
  if (!email) return
  const name = blindEmail((await parts.presenceKeys.own()).salt, email)
  if (parts.attention.current.emails?.includes(name) || (await visiblePlace(parts)).hidden) return
  await change(parts, (emails) => [...new Set([...emails, name])].slice(-MAX_EMAILS))
}

export async function disownEmail(parts: Parts, typed: string): Promise<string> {
  const email = emailIn(typed)
  if (!email) throw badInput("That is not an email address.")
  const name = blindEmail((await parts.presenceKeys.own()).salt, email)
  if (!parts.attention.current.emails?.includes(name)) throw badInput(`You do not claim ${email}.`)
  await change(parts, (emails) => emails.filter((other) => other !== name))
  return email
}

async function change(parts: Parts, edit: (emails: BlindName[]) => BlindName[]): Promise<void> {
  await parts.attention.save(
    ({ emails = [] }) => ({ emails: edit(emails) }),
    () => parts.contacts.relayTime(),
  )
  await parts.presenceKeys.share()
}
