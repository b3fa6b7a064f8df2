export { ConnectionChecks, checkNode, checkPermissions } from "./checks.ts"
export { type Finding, failed, ok, unproved } from "./finding.ts"
