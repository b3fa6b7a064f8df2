// Builds dist/ for `npm pack`, and for an install from git or from a checkout.
import { existsSync } from "node:fs"

// pnpm runs this script too, from inside the install that the build starts.
const insidePnpm = process.env.npm_config_user_agent?.startsWith("pnpm/")
// An installed package can be packed again, and has its dist/ already.
const hasSources = existsSync("pnpm-workspace.yaml")

if (hasSources && !insidePnpm) await import("./build.js")
