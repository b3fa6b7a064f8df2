import type * as z from "zod"

/** Gives undefined for text that is not JSON, or is JSON of another shape. */
export function parseJson<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data
  } catch {
    return undefined
  }
}
