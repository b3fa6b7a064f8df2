import { slug } from "./names.ts"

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

/** Everyone whom `typed` could mean. A handle beats a full name, which beats a first name. */
export function peopleCalled<Person extends Named>(typed: string, people: readonly Person[]): Person[] {
  if (/^\s*(#|room:)/i.test(typed)) return []
  const wanted = comparable(typed)
  if (!wanted) return []
  const readings: ((person: Named) => boolean)[] = [
    ({ handle }) => handle === wanted,
    ({ name }) => comparable(name) === wanted,
    ({ name, handle }) => comparable(name.trim().split(/\s+/)[0] ?? "") === wanted || handle.split("-")[0] === wanted,
  ]
  return readings.map((matches) => people.filter(matches)).find((found) => found.length > 0) ?? []
}

/** A name in another script has no slug, and is compared as written. */
function comparable(name: string): string {
  return slug(name) || name.normalize("NFKC").trim().replace(/^@/, "").toLowerCase()
}
