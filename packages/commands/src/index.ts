export type { ShellEffect } from "./shell/crosstalk.ts"
export { effectOfShell } from "./shell/effect.ts"
