export { marketplaceFolder } from "../hosts/claude/plugin/install.ts"
export { claudeConfigOf } from "../hosts/claude/program.ts"
export { checkHooks, checkPlugin } from "./plugin.ts"
export { checkWake } from "./wake.ts"
