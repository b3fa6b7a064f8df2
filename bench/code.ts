import { uniqueText } from "./mail.ts"

export const KIB = 1024
export const MIB = 1024 * KIB

/** Text of exactly this size that the secret scan and git take for a program, and that no other call gives. */
export function sourceCode(bytes: number): string {
  const module = uniqueText(8)
  let code = ""
  for (let line = 0; code.length < bytes; line++) {
    code += `export const step${line} = (request) => retry(() => fetchPage("/${module}/${line}", request.options))\n`
  }
  return `${code.slice(0, bytes - 1)}\n`
}

export function sizeName(bytes: number): string {
  if (bytes < KIB) return `${bytes} B`
  return bytes < MIB ? `${bytes / KIB} KiB` : `${bytes / MIB} MiB`
}
