import * as z from "zod"

const MAX_HANDLE_CHARS = 24
const MAX_SESSION_NAME_CHARS = 40

/** The address of one's own sessions, so no person may have it. */
export const SELF = "me"

export const Handle = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,23}$/)
  .refine((handle) => handle !== SELF)
export type Handle = string

/**
 * Lower-case letters and digits of any script, and hyphens: no space, punctuation or invisible character.
 * Unassigned code points pass, since the sender's Node may know a later Unicode than ours.
 */
export const SessionName = z.string().regex(/^(?![-\p{M}])(?:(?!\p{DI})[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}\p{Cn}-]){1,48}$/u)
export type SessionName = string

/** Latin letters that Unicode does not decompose into a base letter and an accent. */
const SPELLED_OUT: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  đ: "d",
  ð: "d",
  þ: "th",
  ł: "l",
  ı: "i",
}

/** The ASCII form of a handle, a room or a device: `José  García` and `jose-garcia` are the same. */
export function slug(name: string, maxChars = Number.POSITIVE_INFINITY): string {
  return hyphenated(decomposed(name).replace(/\p{M}/gu, ""), /[^a-z0-9]+/g, maxChars)
}

/**
 * As `slug`, but it keeps other scripts: the form of a session's name, role and project.
 * Only Latin letters lose their accents, because elsewhere a mark can be a vowel.
 */
export function unicodeSlug(name: string, maxChars = Number.POSITIVE_INFINITY): string {
  // Each pattern below takes a millisecond to compile.
  if (/^[ -~]*$/.test(name)) return hyphenated(name.toLowerCase().replaceAll("'", ""), /[^a-z0-9]+/g, maxChars)
  const letters = decomposed(name).replace(/(?<=^|[^\p{Ll}\p{Lo}\p{Lm}\p{M}]|\p{Script=Latin})\p{M}+/gu, "")
  return hyphenated(letters.normalize("NFC"), /[^\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+/gu, maxChars)
}

function decomposed(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{Cf}\p{DI}'’]/gu, "")
    .replace(/[ßæœøđðþłı]/g, (letter) => SPELLED_OUT[letter] ?? letter)
}

function hyphenated(text: string, separators: RegExp, maxChars: number): string {
  return [...text.replace(separators, "-").replace(/^-/, "")].slice(0, maxChars).join("").replace(/-$/, "")
}

export function handleFrom(name: string): Handle | undefined {
  return Handle.safeParse(slug(name, MAX_HANDLE_CHARS)).data
}

/** Leaves room for the `-2` that a clash adds. */
export function sessionNameFrom(name: string): SessionName {
  const wanted = unicodeSlug(name, MAX_SESSION_NAME_CHARS)
  // `me/all` is every session.
  return wanted && wanted !== "all" ? wanted : "session"
}
