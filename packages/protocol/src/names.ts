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

export const SessionName = z.string().regex(/^[a-z0-9][a-z0-9-]{0,47}$/)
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

/** The form in which names are compared: `José  García` and `jose-garcia` are the same. */
export function slug(name: string, maxChars = Number.POSITIVE_INFINITY): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}'’]/gu, "")
    .replace(/[ßæœøđðþłı]/g, (letter) => SPELLED_OUT[letter] ?? letter)
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, maxChars)
    .replace(/-$/, "")
}

export function handleFrom(name: string): Handle | undefined {
  return Handle.safeParse(slug(name, MAX_HANDLE_CHARS)).data
}

/** Leaves room for the `-2` that a clash adds. */
export function sessionNameFrom(name: string): SessionName {
  const wanted = slug(name, MAX_SESSION_NAME_CHARS)
  // `me/all` is every session.
  return wanted && wanted !== "all" ? wanted : "session"
}
