import * as z from "zod"

/** Stops zod from compiling a parser for each schema that is defined later. A short process would never repay that. */
export function interpretSchemas(): void {
  z.config({ jitless: true })
}
