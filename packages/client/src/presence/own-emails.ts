import { type BlindName, badInput, MAX_EMAILS } from "@crosstalk/protocol"
import { blindEmail, emailIn } from "../identity/emails.ts"
import type { PresenceParts } from "./parts.ts"
import { visiblePlace } from "./place.ts"

type Parts = Pick<PresenceParts, "attention" | "contacts" | "presenceKeys" | "workspace">

/** The list is kept with the attention rules, so that all of a person's machines add to one. */
export async function claimEmail(parts: Parts): Promise<void> {
  // An earlier answer may show that there is nothing to do, but must not claim again what was since disowned.
  if (!(await unclaimed(parts, { fresh: false })) || (await visiblePlace(parts)).hidden) return
  const name = await unclaimed(parts, { fresh: true })
  if (name) await change(parts, (emails) => [...new Set([...emails, name])].slice(-MAX_EMAILS))
}

async function unclaimed(parts: Parts, asking: { fresh: boolean }): Promise<BlindName | undefined> {
  const email = emailIn((await parts.workspace.commitEmail(asking)) ?? "")
  const name = email && blindEmail((await parts.presenceKeys.own()).salt, email)
  return name && !parts.attention.current.emails?.includes(name) ? name : undefined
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
