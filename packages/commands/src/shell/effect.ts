import { noEffect, type ShellEffect } from "./crosstalk.ts"
import { invocationsIn } from "./invocations.ts"
import { lineOnlyReads } from "./only-reads.ts"

/** What a command line for bash, zsh or PowerShell does, as far as the guard cares. In doubt, it assumes the worst. */
export function effectOfShell(line: string): ShellEffect {
  if (lineOnlyReads(line)) return { ...noEffect(), onlyReads: true }
  const invocations = invocationsIn(line)
  return {
    onlyReads: false,
    consents: invocations.some(({ consents }) => consents),
    attachesFor: invocations.flatMap(({ attachesFor }) => attachesFor),
  }
}
