import { unicodeSlug } from "../base/names.ts"

export interface Named {
  handle: string
  name: string
}

/** Splits `@Marie / API` into the person and the session, as typed. */
export function splitAddress(address: string): { person: string; session?: string } {
  const [person = "", ...rest] = address.split("/")
  const session = rest.join("/").trim()
  return session ? { person, session } : { person }
}

/** Splits `marie, li` at commas and semicolons, in their full-width forms too. */
export function splitList(typed: string): string[] {
  return typed.split(/[,;，；、]/).map((part) => part.trim())
}

/** Everyone whom `typed` could mean. A handle beats a full name, which beats a first name. */
export function peopleCalled<Person extends Named>(typed: string, people: readonly Person[]): Person[] {
  if (people.length === 0 || /^\s*(#|room:)/i.test(typed)) return []
  const wanted = comparable(typed)
  if (!wanted) return []
  // `marie,li` is never Marie Li: only a name that holds a comma is typed with one.
  const hasComma = (text: string): boolean => splitList(text).filter(Boolean).length > 1
  if (hasComma(typed)) return people.filter(({ name }) => hasComma(name) && comparable(name) === wanted)
  const readings: ((person: Named) => boolean)[] = [
    ({ handle }) => handle === wanted,
    ({ name }) => comparable(name) === wanted,
    ({ name, handle }) => comparable(name.trim().split(/\s+/)[0] ?? "") === wanted || handle.split("-")[0] === wanted,
  ]
  const best = readings.find((matches) => people.some(matches))
  return best ? people.filter(best) : []
}

/** A name with no letters has no slug, and is compared as written. */
function comparable(name: string): string {
  return unicodeSlug(name) || name.normalize("NFKC").trim().replace(/^@/, "").toLowerCase()
}
