export { checkNode, checkPermissions, LinkChecks } from "./checks.ts"
export { type Finding, failed, failedBy, ok, unproved } from "./finding.ts"
