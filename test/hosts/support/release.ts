import { fileURLToPath } from "node:url"

export const claudeVersion = "2.1.358"

// Outside the pnpm workspace, so that nobody downloads Claude Code just to run a relay.
export const claudePrefix = fileURLToPath(
  new URL(`../../../node_modules/.cache/claude-code-${claudeVersion}`, import.meta.url),
)

export const claudeBin = `${claudePrefix}/node_modules/.bin`
