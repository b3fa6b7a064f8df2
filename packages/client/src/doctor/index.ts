export { ConnectionChecks, checkNode, checkPermissions } from "./checks.ts"
export { type Finding, failed, failedBy, ok, unproved } from "./finding.ts"
