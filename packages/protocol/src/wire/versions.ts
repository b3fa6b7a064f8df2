/** What lets releases that speak one protocol live together. docs/internals/protocol.md has the rules. */
import * as z from "zod"
import manifest from "../../../../package.json" with { type: "json" }

/** Raised only for a change that older releases can neither ignore nor set aside. */
export const PROTOCOL_VERSION = 2

/** Signed into messages, log entries and attention rules, so that an older reader can name the release that it needs. */
export const RELEASE: string = manifest.version

/** Only the three numbers are kept: a peer chose the text, and a model sees it outside any fence. */
export const Release = z
  .string()
  .transform((release) => /^\d{1,4}\.\d{1,4}\.\d{1,4}/.exec(release)?.[0])
  .optional()
  .catch(undefined)

/** `needs` is the release that wrote the record, if the record says. */
export interface NeedsUpgrade {
  needs?: string
}

export function neededRelease({ needs }: NeedsUpgrade): string {
  return needs && needs !== RELEASE ? `crosstalk ${needs} or later` : "a newer crosstalk"
}

/** A kind, a refusal's code or a feature, of this release or a later one. */
export const Word = z.string().regex(/^[a-z][a-z0-9_]{0,39}$/)

/**
 * Optional abilities of one side of a socket. The relay lists its own in `hello` and
 * the client in `login`, and one is used only if both list it. This release lists none.
 */
export const Features = z.array(z.string()).optional()

/** For a value that is only shown. One from a later release reads as "unknown". */
export function orUnknown<Value extends string>(known: { options: Value[] }): z.ZodType<Value | "unknown"> {
  return z.literal([...known.options, "unknown" as const]).catch("unknown")
}

/** For a record that is stored or signed again. Fields from a later release survive parsing, and stay out of the type. */
export function keepingUnknown<Schema extends z.ZodObject>(schema: Schema): Schema {
  return schema.loose() as z.ZodObject as Schema
}
