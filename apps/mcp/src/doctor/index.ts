export { claudeConfigOf } from "../hosts/claude/program.ts"
export { marketplaceFolder } from "../plugin/install.ts"
export { checkHooks, checkPlugin } from "./plugin.ts"
export { checkWake } from "./wake.ts"
