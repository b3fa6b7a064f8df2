/** OpenCode loads this, by way of the two small files that `install` writes. */
export { serverPlugin } from "../hosts/opencode/server-plugin.ts"
export { terminalPlugin } from "../hosts/opencode/terminal-plugin.ts"
